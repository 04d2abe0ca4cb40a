// What a repair restores. The objects come from the record, so what was drawn at random stays.
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {definitionsOf} from '../../provider/helm/chart-definitions.ts';
import {renderedRevision} from '../../provider/helm/history.ts';
import {hasEdits, mayLookUp, withKeptValues} from '../../provider/helm/kept-values.ts';
import {keyIn, wantedOf} from '../../provider/helm/manifest.ts';
import type {Release} from '../../provider/helm/record.ts';
import type {ReleaseOptions} from '../../provider/helm/release.ts';
import {render} from '../../provider/helm/render.ts';
import type {RenderRequest} from '../../provider/helm/run-chart.ts';
import type {PlacedManifest} from '../../provider/objects/manifests.ts';
import {stringifyExactly} from '../../provider/support/exact-json.ts';
import {lazy} from '../../provider/support/lazy.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf, renderRequestOf} from './arguments.ts';
import {helmFor, installedChart} from './chart.ts';
import type {FoundRelease, PlannedRelease} from './decision.ts';
import {secretsOf, withProvenance} from './hiding.ts';
import {trackingOf} from './state.ts';
import {valuesOf} from './values.ts';

/** Those of crds/ that state has. */
export const trackedOf = (definitions: PlacedManifest[], prior: State | null): PlacedManifest[] =>
  definitions.filter((item) => prior && trackingOf(prior).definitions.includes(keyIn(item, nameOf(prior).namespace)));

/** A revision's objects. Where one was edited, the chart says whether an upgrade would keep that edit. */
export async function objectsToRestore(
  {prior, config, stored, history}: FoundRelease & {stored: Release},
  options: ReleaseOptions,
  requestFor: () => Promise<RenderRequest>,
  session: Session,
): Promise<WantedObjects> {
  const [wanted, record] = [wantedOf(stored, options), prior && trackingOf(prior).record];
  if (!record || !mayLookUp(stored) || !hasEdits(wanted, record, options)) return wanted;
  const request = {...(await requestFor()), revision: (history.at(-1)?.number ?? 0) + 1};
  if (!request.chart.mayLookUp && !/\blookup\b/.test(stringifyExactly(request.values.tree))) return wanted;
  const {release} = await render(request, {}, helmFor(config, options.hiding.values, session), session);
  return withKeptValues(wanted, wantedOf(release, options), record, options);
}

/** Only crds/ and lookups need the chart. */
export async function repairOf(
  found: FoundRelease & {prior: State; stored: Release},
  session: Session,
): Promise<PlannedRelease> {
  const {prior, config, stored, history, chart} = found;
  const {definitions: keys, progress} = trackingOf(prior);
  const {sensitive, writeOnly} = progress;
  const options = optionsOf(config, secretsOf(prior, sensitive, [stored]));
  const request = lazy(async () => {
    const values = {tree: stored.config ?? {}, integers: valuesOf(prior)?.values.integers ?? [], sensitive};
    const loaded = chart ?? (await installedChart(config, prior, session));
    return renderRequestOf(config, loaded, values, renderedRevision(stored, history));
  });
  const helm = helmFor(config, options.hiding.values, session);
  const definitions = keys.length ? trackedOf(await definitionsOf(await request(), [], helm, session), prior) : [];
  const wanted = await objectsToRestore(found, options, request, session);
  return {
    operation: 'repair',
    release: stored,
    history,
    definitions,
    options: withProvenance(options, config, {release: stored, chart}),
    hooks: [],
    wanted,
    expected: wanted,
    notesAreKnown: true,
    chart,
    sensitive,
    writeOnly,
  };
}
