// The import of partial resources.
import {noSuchObject, withErrorContext} from '../../provider/engine/session/failures.ts';
import {findObject} from '../../provider/engine/reads/live.ts';
import type {ClusterResource, Session} from '../../provider/engine/session/session.ts';
import {allIn, withEntries} from '../../provider/engine/patch/entries.ts';
import {DEFAULT_MANAGER} from '../../provider/objects/managers.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {appliedBy} from '../../provider/objects/ownership.ts';
import {describeRef, parseLongId, type NamedRef} from '../../provider/objects/reference.ts';
import {flatten, type JsonObject, type State} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {encodeMemory, newMemory} from './memory.ts';
import {partialResource, shapeOf, type PartialSpec} from './partial-resource.ts';

export async function findImported(ref: NamedRef, session: Session, what = 'entries'): Promise<KubeObject> {
  const action = `import ${what} of ${describeRef(ref)}`;
  const target = await withErrorContext({action}, () => findObject(ref, session));
  if (!target) throw noSuchObject(action);
  return target.live;
}

export const invalidId = (id: string, form: string): Problem =>
  new Problem('Invalid import id', `The id is ${form}. "${id}" is not.`);

export const withImport = (
  part: PartialSpec,
  read: (id: string, session: Session) => Promise<{model: JsonObject; manager?: string}>,
): ClusterResource => ({
  ...partialResource(part),
  async import(from, session) {
    const {model, manager = DEFAULT_MANAGER} = await read('id' in from ? from.id : '', session);
    const state: State = flatten(shapeOf(part), model);
    return {state: {...state, id: part.id(state), field_manager: manager}, private: encodeMemory(newMemory())};
  },
});

const OPTIONS = ['fieldManager', 'keys'];
const OPTIONS_FORM = 'It may go on with ",keys=KEY;KEY" and ",fieldManager=NAME"';

/** The id starts as the resource's own `id` does. */
function parseId(part: PartialSpec, id: string) {
  const api = 'kind' in part.fields ? undefined : part.kind({});
  const [, namespace, name, rest = ''] = /^([^/,]+)\/([^/,]+)(,.*)?$/s.exec(id) ?? [];
  const long = api
    ? `apiVersion=${api.apiVersion},kind=${api.kind},namespace=${namespace},name=${name ?? ''}${rest}`
    : id;
  const parsed = parseLongId(long, OPTIONS);
  if (parsed) return parsed;
  const form = api ? 'NAMESPACE/NAME' : 'apiVersion=apps/v1,kind=Deployment,name=NAME,namespace=NAMESPACE';
  throw invalidId(id, `"${form}". ${OPTIONS_FORM}`);
}

/** Takes the keys that the id names, or else those that the manager owns. An apply removes what the configuration lacks. */
export const importableMaps = (part: PartialSpec): ClusterResource =>
  withImport(part, async (id, session) => {
    const {ref, extra} = parseId(part, id);
    const {fieldManager: manager = DEFAULT_MANAGER, keys} = extra;
    const [live, named] = [await findImported(ref, session), keys?.split(';')];
    const model: JsonObject = {...ref.api, metadata: {name: ref.name, namespace: ref.namespace}};
    const places = part.entries(model);
    const missing = named?.filter((key) => !places.some((place) => allIn(live, place).has(key)));
    if (missing?.length)
      throw new Problem(`Cannot import entries of ${describeRef(ref)}`, `It has no "${missing.join('", "')}".`);
    for (const place of places) {
      const found = [...allIn(named ? live : appliedBy(live, manager), place)];
      // The argument is not marked sensitive, so the plan of an import would print a Secret's values.
      const taken = part.secretValues ? [] : found.filter(([key]) => named?.includes(key) ?? true);
      if (taken.length) model[place.field] = withEntries(place, taken).entries;
    }
    return {model, manager};
  });
