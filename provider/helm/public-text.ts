// Which text of a release is the chart's own, and what helm's messages may therefore quote.
import {HIDDEN, Provenance} from '../engine/bundle/provenance.ts';
import {arrayOf, dig, keysIn, objectOf, textIn, type JsonObject} from '../support/json.ts';
import {stringifyExactly} from '../support/exact-json.ts';
import {redact} from '../support/redact.ts';
import {isRendered, type Chart} from './chart.ts';
import type {ReleaseName} from './owner.ts';
import {chartIdOf, type Release} from './record.ts';
import {mapScalars, textsAt} from './values.ts';

/** What the marks of a release add to each object. */
const MARKS = 'Helm';

/** `--reuse-values` writes the given values among the chart's defaults. */
function filesInRecord({chart, config = {}}: Release): string[] {
  const defaults = mapScalars(chart.values ?? {}, (value, path) => (dig(config, ...path) === undefined ? value : null));
  const files = [...arrayOf(chart.templates), ...arrayOf(chart.files)].filter((file) =>
    isRendered(textIn(file, 'name') ?? ''),
  );
  return [
    stringifyExactly([chart.metadata ?? null, defaults]),
    ...textsAt(objectOf(defaults), [[]]),
    ...files.map((file) => Buffer.from(textIn(file, 'data') ?? '', 'base64').toString()),
  ];
}

/** `plain` are the values that nobody has named as sensitive, if some have been. Without `chart`, the record stands in. */
export function provenanceOf(release: Release, chart: Chart | undefined, plain: JsonObject | undefined): Provenance {
  return new Provenance({
    files: chart?.texts ?? filesInRecord(release),
    names: [release.name, release.namespace, chartIdOf(release).name, String(release.version), MARKS],
    given: textsAt(release.config ?? {}, [[]]),
    plain: plain && [...textsAt(plain, [[]]), ...keysIn(plain)],
    isPartial: !chart,
  });
}

/** What a template says as it stops, and whatever is in quotes. The rest is helm's own. */
const QUOTED =
  /(?<=execution error at \([^)]*\): |error calling (?:fail|required): |iterate over )[^]*|'[^'\n]*'|"(?:[^"\\\n]|\\.)*"|`[^`\n]*`|map\[.*\]/g;

/** A message of helm's or of a post-renderer, without what may be made of the given values. */
export function printableMessage(message: string, id: ReleaseName, chart: Chart, values: JsonObject): string {
  const given = textsAt(values, [[]]);
  const provenance = new Provenance({files: chart.texts, names: [id.name, id.namespace, ...keysIn(values)], given});
  const isOwn = (text: string) => provenance.printable(text) === text;
  const lines = given.flatMap((text) => text.split('\n').map((line) => line.trim()));
  return redact(
    message.replace(QUOTED, (quoted) =>
      /^['"`]/.test(quoted) && !isOwn(quoted) ? HIDDEN : provenance.printable(quoted),
    ),
    lines.filter((line) => line.length >= 8 && !chart.texts.some((text) => text.includes(line))),
  );
}
