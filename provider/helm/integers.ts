// Only helm's command line makes an integer, and other users of the machine can read that. So a sensitive one goes with
// the other values, and one more template in a copy of the chart converts it before any other runs.
import {cp, mkdir, stat, writeFile} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import type {IndexedPath} from '../objects/path.ts';
import {arrayOf, textIn} from '../support/json.ts';
import type {Chart} from './chart.ts';
import {inScratch} from '../support/scratch.ts';
import type {Release} from './record.ts';

/** Helm runs the deepest template first. */
const TEMPLATE = `templates/${'i/'.repeat(40)}integers.yaml`;

/** A Go template has JSON's quoting. */
const literal = (step: string | number) => JSON.stringify(step);

/** No function sets a list's item, so the list is made anew around it. */
function converted(value: string, [index, ...rest]: IndexedPath): string {
  if (typeof index !== 'number') return `(int64 ${value})`;
  const item = converted(`(index ${value} ${index})`, rest);
  return `(concat (slice ${value} 0 ${index}) (list ${item}) (slice ${value} ${index + 1}))`;
}

function conversion(path: IndexedPath): string {
  const last = path.findLastIndex((step) => typeof step === 'string');
  const [holder, key] = [`(index .Values ${path.slice(0, last).map(literal).join(' ')})`, literal(path[last] ?? '')];
  return `{{- $_ := set ${holder} ${key} ${converted(`(index ${holder} ${key})`, path.slice(last + 1))} }}\n`;
}

/** Each subchart has a copy of its own of the global values. */
export function conversionTemplate(paths: readonly IndexedPath[]): string {
  const [globals, others] = [true, false].map((isGlobal) => paths.filter(([top]) => (top === 'global') === isGlobal));
  const subcharts = '{{- range .Subcharts }}{{ template "bowline.integers" . }}{{ end }}';
  return `{{- define "bowline.integers" }}${globals?.map(conversion).join('')}${subcharts}{{- end }}
{{- template "bowline.integers" . }}${others?.map(conversion).join('')}`;
}

/** Gives work the path of the chart to render. */
export async function withIntegers<T>(
  chart: Chart,
  paths: readonly IndexedPath[],
  work: (path: string) => Promise<T>,
): Promise<T> {
  if (!paths.length) return work(chart.path);
  return inScratch(async (copy) => {
    if ((await stat(chart.path)).isDirectory()) await cp(chart.path, copy, {recursive: true, dereference: true});
    else await (await import('tar')).extract({file: chart.path, cwd: copy, strip: 1, preserveOwner: false});
    await mkdir(dirname(join(copy, TEMPLATE)), {recursive: true});
    await writeFile(join(copy, TEMPLATE), conversionTemplate(paths));
    return work(copy);
  });
}

export const withoutConversion = ({chart, ...release}: Release): Release =>
  ({
    ...release,
    chart: {
      ...chart,
      templates: chart.templates && arrayOf(chart.templates).filter((file) => textIn(file, 'name') !== TEMPLATE),
    },
  }) as Release;
