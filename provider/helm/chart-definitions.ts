// Which objects of a chart's crds/ an install would bring, and the kinds that they define.
import type {Session} from '../engine/session/session.ts';
import {isDefinition} from '../objects/built-in.ts';
import {kindsServedBy} from '../objects/definition-changes.ts';
import type {PlacedManifest} from '../objects/manifests.ts';
import type {ApiKind} from '../objects/reference.ts';
import {groupsOf} from '../support/group.ts';
import type {Chart} from './chart.ts';
import {keyIn, manifestsInFile} from './manifest.ts';
import {runHelm, type Helm} from './program.ts';
import {withRelay} from './relay.ts';
import {explaining, runChart, type RenderRequest} from './run-chart.ts';
import {mergeTrees} from './values.ts';

/** A plan may render several times, and definitions run to megabytes. */
const parsedDefinitions = new WeakMap<Chart, {text: string; objects: PlacedManifest[]}[]>();

/** The objects in the `crds/` of the chart and of the subcharts that the values turn on. */
export async function definitionsOf(
  request: RenderRequest,
  coming: readonly ApiKind[],
  helm: Helm,
  session: Session,
): Promise<PlacedManifest[]> {
  const {chart, skipDefinitions, revision} = request;
  if (skipDefinitions) return [];
  const files =
    parsedDefinitions.get(chart) ??
    chart.definitions.map(({path, text}) => ({text, objects: manifestsInFile(text, `${chart.name}/${path}`)}));
  parsedDefinitions.set(chart, files);
  const all = files.flatMap(({objects}) => objects);
  if (chart.definitions.every(({path}) => path.startsWith('crds/'))) return distinct(all);
  // Only helm knows which subcharts are on, and only this command prints their definitions.
  const output = await withRelay(session, {coming: [...coming, ...kindsDefinedBy(all)]}, async ({server, missed}) => {
    const command = ['template', '--include-crds', '--dry-run=server', ...(revision > 1 ? ['--is-upgrade'] : [])];
    // Helm 3 takes the cluster's capabilities only with a flag that Helm 4 refuses.
    const isHelm3 = (await versionOf(helm, session)).startsWith('v3.');
    const values = {...request.values, tree: mergeTrees(request.reusing?.config ?? {}, request.values.tree)};
    return runChart([...command, ...(isHelm3 ? ['--validate'] : [])], {...request, values}, helm, {server}).catch(
      explaining(() => missed.size > 0),
    );
  });
  return distinct(files.filter(({text}) => output.includes(text.trim())).flatMap(({objects}) => objects));
}

const helmVersions = () => new Map<string | undefined, string>();

export async function versionOf(helm: Helm, {runState}: Session): Promise<string> {
  const known = runState.get(helmVersions);
  const version = known.get(helm.path) ?? (await runHelm(helm, ['version', '--short']));
  known.set(helm.path, version);
  return version;
}

/** Subcharts may bring the same definition, of which Helm installs the first. */
const distinct = (definitions: PlacedManifest[]): PlacedManifest[] =>
  groupsOf(definitions, (item) => keyIn(item, '')).flatMap((group) => group.slice(0, 1));

export const kindsDefinedBy = (definitions: readonly PlacedManifest[]): ApiKind[] =>
  definitions.flatMap(({manifest}) => (isDefinition(manifest) ? kindsServedBy(manifest) : []));
