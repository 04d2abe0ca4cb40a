// What the server removes in answer to a patch, such as the node ports of a Service whose type changes. All of it is pure.
import {contentOf} from '../../../objects/content.ts';
import type {KubeObject} from '../../../objects/object.ts';
import {refusedPath, type KeyedPath} from '../../../objects/path.ts';
import {digest} from '../../../support/digest.ts';
import {objectOf} from '../../../support/json.ts';
import type {PatchTarget} from './edits.ts';
import {foundAt, isItem, overlaps, withValueAtKeys} from '../../../objects/keyed-path.ts';
import {ownersOf} from './owners.ts';
import {isIntact, type PatchedField} from './record.ts';
import {placesOnlyIn, type Revised} from './revise.ts';

/** All that is still to be put back once the server has answered a revision of `live` with `stored`. */
export function droppedBy(
  {object, record, taken, released}: Revised,
  live: KubeObject,
  stored: KubeObject,
  target: PatchTarget,
): PatchedField[] | undefined {
  const isAt = (at: KeyedPath) => (field: {at: KeyedPath}) => overlaps(field.at, at);
  const isBack = (field: PatchedField) => released.includes(field) && foundAt(stored, field.at) !== undefined;
  const places = taken.length ? placesOnlyIn(contentOf(object), contentOf(stored), target) : [];
  const added = places
    .filter((at) => !isItem(at) && ![...record.fields, ...record.filled].some(isAt(at)))
    .map((at) => ({at, was: foundAt(live, at), owners: ownersOf(live, at)}))
    .filter(({was}) => was !== undefined)
    .map((field) => ({...field, source: [], written: null, wrote: digest(undefined)}));
  const earlier = (record.dropped ?? []).filter((field) => !isBack(field) && !added.some(isAt(field.at)));
  return earlier.length || added.length ? [...earlier, ...added] : undefined;
}

/**
 * The dropped fields to send again. The server does not say which patched field made it drop them, so all are tried
 * whenever a patched field gets its earlier value back.
 */
export const returnable = ({object, record, released}: Revised, live: KubeObject): PatchedField[] =>
  released.some((field) => isIntact(field, live))
    ? (record.dropped ?? []).filter(
        ({at}) =>
          foundAt(object, at) === undefined &&
          foundAt(object, at.slice(0, -1)) !== undefined &&
          !record.fields.some((field) => !field.onlyExists && overlaps(field.at, at)),
      )
    : [];

export const returning = (revision: Revised, fields: readonly PatchedField[]): Revised => ({
  ...revision,
  object: fields.reduce((object, {at, was}) => objectOf(withValueAtKeys(object, at, was)), revision.object),
  released: [...revision.released, ...fields],
});

/** The dropped fields to send once the server has refused these paths. It gives fewer each time, so that retries end. */
export function withoutRefused(fields: readonly PatchedField[], paths: readonly string[]): PatchedField[] {
  const names = paths.map((path) => refusedPath(path).at(-1));
  const rest = fields.filter(({at}) => !names.some((name) => name === at.at(-1)));
  return rest.length < fields.length ? rest : [];
}
