import {
  arrayOf,
  blockAt,
  DEPRECATED,
  flatten,
  hasUnknownLength,
  isBlank,
  isNested,
  isObject,
  isState,
  itemsOf,
  objectOf,
  own,
  textAt,
  UNKNOWN,
  valueAt,
  type Json,
  type Report,
  type Shape,
  type State,
  type Value,
} from '../../../provider/schema/index.ts';
import {container} from './container.ts';

export const INIT_ANNOTATION = 'pod.beta.kubernetes.io/init-containers';
const SIDECAR_ONLY = ['liveness_probe', 'readiness_probe', 'startup_probe', 'lifecycle'];

/** For a pod spec. */
export function checkContainers(spec: State, report: Report): void {
  const seen = new Set<string>();
  for (const list of ['container', 'init_container']) {
    itemsOf(spec[list]).forEach((item, i) => {
      const name = textAt(item, 'name');
      if (name && seen.has(name)) {
        const detail = `"${name}" is used twice. A name must be unique among all containers and init containers of a pod.`;
        report.error('Duplicate container name', detail, [list, i, 'name']);
      }
      if (name) seen.add(name);
    });
  }
  itemsOf(spec.init_container).forEach((item, i) => {
    if (item.restart_policy === 'Always' || item.restart_policy === UNKNOWN) return;
    for (const name of SIDECAR_ONLY.filter((candidate) => itemsOf(item[candidate]).length)) {
      const detail = `It runs to completion, so ${name} does not apply. Set restart_policy = "Always" to make it a sidecar.`;
      report.error(`An init container cannot have ${name}`, detail, ['init_container', i, name]);
    }
  });
}

function annotationOf(pod: State): Value | undefined {
  const annotations = valueAt(pod, 'metadata', 'annotations');
  return isState(annotations) ? own(annotations, INIT_ANNOTATION) : undefined;
}

/** The first thing in an API value that the shape cannot hold. */
function misfit(shape: Shape, json: Json, at: string): string | undefined {
  if (!isObject(json)) return `${at} is not an object`;
  for (const [key, value] of Object.entries(json)) {
    const member = shape.wire.find(({api}) => api === key);
    const here = `${at}.${key}`;
    if (!member) return `${here} is not a field of a container`;
    if (value == null) continue;
    const isList = member.kind === 'blocks' || member.kind === 'list' || member.kind === 'set';
    const isMap = member.kind === 'block' || member.kind === 'map';
    if (Array.isArray(value) !== isList || isObject(value) !== isMap) return `${here} has the wrong type`;
    if (!isNested(member)) {
      const {type} = member.scalar;
      if (member.kind === 'scalar' && type !== 'string' && !(typeof value).startsWith(type))
        return `${here} has the wrong type`;
      continue;
    }
    for (const [i, item] of (isList ? arrayOf(value) : [value]).entries()) {
      const found = misfit(member.shape, item, isList ? `${here}[${i}]` : here);
      if (found) return found;
    }
  }
  return shape.wire
    .filter(({api, required}) => required && json[api] == null)
    .map(({api}) => `${at}.${api} is missing`)[0];
}

/** The init containers that the annotation holds, or what is wrong with it. */
function parseAnnotation(text: string): State[] | string {
  let parsed: Json;
  try {
    parsed = JSON.parse(text) as Json;
  } catch (error) {
    return `it is not JSON (${(error as Error).message.replace(/, (\.\.\.)?".*/s, '')})`;
  }
  if (!Array.isArray(parsed)) return 'it is not a JSON list';
  const fault = parsed.map((item, i) => misfit(container, item, `[${i}]`)).find(Boolean);
  return fault ?? parsed.map((item) => flatten(container, objectOf(item)));
}

/** For a block with a pod's `metadata` and `spec`. */
export function checkInitAnnotation(pod: State, report: Report): void {
  const text = annotationOf(pod);
  if (isBlank(text)) return;
  const path = ['metadata', 0, 'annotations', {key: INIT_ANNOTATION}];
  const parsed = typeof text === 'string' ? parseAnnotation(text) : [];
  if (typeof parsed === 'string') {
    return report.error(
      'Invalid init containers annotation',
      `${INIT_ANNOTATION} must be a JSON list of containers, but ${parsed}.`,
      path,
    );
  }
  report.warn(
    DEPRECATED,
    `The init containers annotation is deprecated: Kubernetes no longer reads ${INIT_ANNOTATION}. Its containers are sent as init containers, and any ` +
      'init_container blocks are ignored. Write them as init_container blocks instead.',
    path,
  );
  const relocated: Report = {error: (summary, detail) => report.error(summary, detail, path), warn: () => undefined};
  checkContainers({container: valueAt(pod, 'spec', 'container'), init_container: parsed}, relocated);
}

/** Plans the annotation's containers in place of the blocks. */
export function applyInitAnnotation(pod: State): State {
  const [text, spec] = [annotationOf(pod), blockAt(pod, 'spec')];
  if (isBlank(text) || !spec || hasUnknownLength(pod.spec)) return pod;
  const parsed = typeof text === 'string' ? parseAnnotation(text) : UNKNOWN;
  return typeof parsed === 'string' ? pod : {...pod, spec: [{...spec, init_container: parsed}]};
}
