// Renders a chart to text, as `helm template` does, with its notes and its crds/.
import {mkdir, writeFile} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import type {Session} from '../engine/session/session.ts';
import {textIn} from '../support/json.ts';
import {versionOf} from './chart-definitions.ts';
import {chartFiles} from './chart-files.ts';
import type {Chart} from './chart.ts';
import {manifestsInFile} from './manifest.ts';
import {inScratch} from '../support/scratch.ts';
import {type Helm} from './program.ts';
import {flagIf} from './pull.ts';
import {withRelay} from './relay.ts';
import {postRendered} from './render.ts';
import {explaining, runChart, type RenderRequest} from './run-chart.ts';

export interface TemplateRequest extends RenderRequest {
  includesDefinitions: boolean;
  skipsHooks: boolean;
  skipsTests: boolean;
  kubeVersion?: string;
  apiVersions: readonly string[];
  /** Templates see the cluster's capabilities and objects. */
  usesCluster: boolean;
}

export interface Template {
  /** The objects and then the hooks, each under the comment that names its file. */
  documents: string[];
  notes: string;
  /** The files of crds/, of the chart and of the subcharts that are on. */
  definitions: string[];
}

const NOTES_FILE = /^(charts\/[^/]+\/)*templates\/NOTES\.txt$/;
const NOTES_TEMPLATE = '# bowline-notes: {{ include (print .Template.BasePath "/NOTES.txt") . | b64enc }}\n';
/** Helm takes this out of what it renders, which it cannot do within base64. */
const MISSING = '<no value>';
const NOTES_DOCUMENT = /^# Source: (.*)\n# bowline-notes: ?(.*)$/;

/** `helm template` prints no notes, so a copy of the chart has a template that prints each as a comment. */
async function withNotesPrinted<T>(chart: Chart, work: (chart: Chart) => Promise<T>): Promise<T> {
  const files = await chartFiles(chart.path);
  const notes = [...files.keys()].filter((path) => NOTES_FILE.test(path));
  if (!notes.length) return work(chart);
  for (const path of notes) files.set(`${dirname(path)}/bowline-notes.yaml`, Buffer.from(NOTES_TEMPLATE));
  return inScratch(async (copy) => {
    for (const [path, content] of files) {
      // Helm would take a subchart's folder with that ending for an archive.
      const file = join(copy, path.replace(/(?<=(^|\/)charts\/[^/]+)\.tgz\//g, '-tgz/'));
      if (!file.startsWith(`${copy}/`)) throw new Error(`The chart has a file outside its folder: ${path}`);
      await mkdir(dirname(file), {recursive: true});
      await writeFile(file, content);
    }
    return work({...chart, path: copy});
  });
}

export const documentsOf = (text: string): string[] =>
  text
    .split(/^---\s*/m)
    .map((document) => document.trim())
    .filter(Boolean);

const isHook = (document: string) =>
  document.includes('helm.sh/hook') &&
  manifestsInFile(document, 'a hook').some(({manifest}) => textIn(manifest, 'metadata', 'annotations', 'helm.sh/hook'));

async function printed(request: TemplateRequest, withDefinitions: boolean, helm: Helm, session: Session) {
  const command = [
    'template',
    ...(withDefinitions ? ['--include-crds'] : []),
    ...(request.revision > 1 ? ['--is-upgrade'] : []),
    ...(request.skipsHooks ? ['--no-hooks'] : []),
    ...(request.skipsTests ? ['--skip-tests'] : []),
  ];
  const run = (more: string[], server?: string) =>
    runChart([...command, ...more], request, helm, {server}).catch(explaining(() => false));
  if (!request.usesCluster)
    return run([
      ...flagIf('kube-version', request.kubeVersion),
      ...request.apiVersions.flatMap((it) => flagIf('api-versions', it)),
    ]);
  // Helm 3 takes the cluster's capabilities only with a flag that Helm 4 refuses.
  const validate = (await versionOf(helm, session)).startsWith('v3.') ? ['--validate'] : [];
  return withRelay(session, {coming: []}, ({server}) => run(['--dry-run=server', ...validate], server));
}

export async function renderTemplate(request: TemplateRequest, helm: Helm, session: Session): Promise<Template> {
  const {chart, includesDefinitions, postRenderer, subchartNotes} = request;
  const output = await withNotesPrinted(chart, (copy) =>
    printed({...request, chart: copy}, includesDefinitions, helm, session),
  );
  const all = documentsOf(output);
  const notes = all.flatMap((document) => {
    const [, file, encoded = ''] = NOTES_DOCUMENT.exec(document) ?? [];
    const isWanted = file && (subchartNotes || !file.includes('/charts/'));
    return isWanted ? [Buffer.from(encoded, 'base64').toString().replaceAll(MISSING, '')] : [];
  });
  const rest = all.filter((document) => !NOTES_DOCUMENT.test(document));
  const hooks = rest.filter(isHook);
  const objects = rest.filter((document) => !hooks.includes(document));
  const text = objects.map((document) => `---\n${document}\n`).join('');
  const edited = postRenderer ? documentsOf(await postRendered(text, postRenderer, request, helm)) : objects;

  // Only helm knows which subcharts are on.
  const isOwn = ({path}: {path: string}) => path.startsWith('crds/');
  const listing =
    includesDefinitions || chart.definitions.every(isOwn) ? output : await printed(request, true, helm, session);
  const definitions = chart.definitions.filter((file) => isOwn(file) || listing.includes(file.text.trim()));
  return {documents: [...edited, ...hooks], notes: notes.join('\n'), definitions: definitions.map((file) => file.text)};
}
