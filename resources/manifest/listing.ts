// The list resource: objects of any kind, as `terraform query` imports them.
import {attempting} from '../../provider/engine/common/failures.ts';
import {servedKind} from '../../provider/engine/common/live.ts';
import {idOf} from '../../provider/objects/reference.ts';
import type {ClusterResource} from '../../provider/engine/common/session.ts';
import {findObjects, listFilters} from '../../provider/engine/common/listing.ts';
import {declared} from '../../provider/schema/declared.ts';
import type {ApiKind} from '../../provider/kube/index.ts';
import {kinds} from '../kinds.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {snakeCase} from '../../provider/schema/shape.ts';
import {importedState} from './import.ts';
import {kindArguments, kindNamedIn} from '../shared/kind-arguments.ts';
import {targetOf} from './locate.ts';

/** A typed resource knows which objects of its kind the cluster makes by itself. */
async function builtInTest(api: ApiKind) {
  const name = snakeCase(builtInKind({...api}));
  return (await (kinds[`${name}_v1`] ?? kinds[`${name}_v2`])?.load())?.default.builtIn;
}

export const listing: ClusterResource['list'] = {
  ...declared('Finds objects of any kind to import as manifests.', listFilters(kindArguments)),
  async *find(config, session) {
    const named = kindNamedIn(config);
    const api = await attempting({action: `list ${named.kind} objects`}, () => servedKind(named, session));
    for await (const live of findObjects(api, config, await builtInTest(api), session))
      yield {displayName: idOf(targetOf(live)), state: importedState(live)};
  },
};
