// What the server removes in answer to a patch, such as the node ports of a Service whose type changes. All of it is pure.
import {contentOf} from '../../../objects/content.ts';
import type {KubeObject} from '../../../objects/object.ts';
import {parseApiPath} from '../../../objects/path.ts';
import {digest} from '../../../support/digest.ts';
import {objectOf} from '../../../support/json.ts';
import type {Target} from './edits.ts';
import {foundAt, isItem, overlaps, withValueAt, type Location} from './location.ts';
import {ownersOf} from './owners.ts';
import {isIntact, type PatchedField} from './record.ts';
import {placesOnlyIn, type Revision} from './revise.ts';

/** All that is still to be put back once the server has answered a revision of `live` with `stored`. */
export function droppedBy(
  {object, record, taken, released}: Revision,
  live: KubeObject,
  stored: KubeObject,
  target: Target,
): PatchedField[] | undefined {
  const isAt = (at: Location) => (field: {at: Location}) => overlaps(field.at, at);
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

/** Nothing says which field made the server drop another, so they are offered whenever one is put back. */
export const returnable = ({object, record, released}: Revision, live: KubeObject): PatchedField[] =>
  released.some((field) => isIntact(field, live))
    ? (record.dropped ?? []).filter(
        ({at}) =>
          foundAt(object, at) === undefined &&
          foundAt(object, at.slice(0, -1)) !== undefined &&
          !record.fields.some((field) => !field.onlyExists && overlaps(field.at, at)),
      )
    : [];

export const returning = (revision: Revision, fields: readonly PatchedField[]): Revision => ({
  ...revision,
  object: fields.reduce((object, {at, was}) => objectOf(withValueAt(object, at, was)), revision.object),
  released: [...revision.released, ...fields],
});

/** What to offer after a refusal of these paths. It is always less. */
export function withoutRefused(fields: readonly PatchedField[], paths: readonly string[]): PatchedField[] {
  const names = paths.map((path) => parseApiPath(path).at(-1));
  const rest = fields.filter(({at}) => !names.some((name) => name === at.at(-1)));
  return rest.length < fields.length ? rest : [];
}
