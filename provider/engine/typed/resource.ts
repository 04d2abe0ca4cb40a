// The one lifecycle that runs every declared kind.
import {isSameObject, isUntouched} from '../../objects/managers.ts';
import {describeRef, shortId} from '../../objects/reference.ts';
import {dataKindOf} from '../../objects/storage.ts';
import {declared} from '../../schema/declared.ts';
import {refOf, type Kind} from '../../schema/resource.ts';
import {blockAt, textAt} from '../../schema/state.ts';
import {terraformBlock} from '../../schema/terraform-block.ts';
import {timeLimit} from '../../schema/timeouts.ts';
import {validate} from '../../schema/validate.ts';
import type {Json, JsonObject} from '../../support/json.ts';
import type {Stored} from '../../terraform/provider.ts';
import {blockFromJson} from '../../terraform/schema.ts';
import type {Path, State} from '../../terraform/value.ts';
import {warnOfDataLoss} from '../replacement/data-loss.ts';
import {withErrorContext} from '../session/failures.ts';
import {importedRef, objectIdentity} from '../reads/identity.ts';
import {findObjects, listFilters} from '../reads/listing.ts';
import {fetchExisting, warnOfAnotherObject} from '../reads/live.ts';
import {rememberRefreshed} from '../replacement/checks.ts';
import type {ClusterResource} from '../session/session.ts';
import {withTimeLimit} from '../session/time-limit.ts';
import {deleteAndWait} from '../waits/wait.ts';
import {applyWrite} from './apply.ts';
import {configFor} from './generate-config.ts';
import {layoutAdapterOf} from './legacy-layout.ts';
import {isJustMoved, stateOfMoved, upgraded} from './moved.ts';
import {planChange} from './plan-change.ts';
import {decodePrivateState, encodePrivateState, type PrivateState} from './private-state.ts';
import {importTyped, refreshTyped} from './refresh.ts';
import {TypedWrite, type LifecycleHooks} from './write.ts';

export interface TypeName {
  type: string;

  /** Whether the incumbent gives this type an identity of version 1. */
  identityVersion: 0 | 1;
  /** The kind behind another name of the same thing, for `moved` blocks. */
  twin(type: string): Promise<Kind> | undefined;
  /** The object behind the stored state of a kubernetes_manifest, for the same. */
  objectOfManifest?(stored: Json): Promise<JsonObject>;
}

export function typedResource(kind: Kind & LifecycleHooks, name: TypeName): ClusterResource {
  const {api, shape} = kind;
  const {type} = name;
  const layout = layoutAdapterOf(kind);
  const block = terraformBlock(layout.shape, kind.doc);
  const stored = ({state, privateState}: {state: State; privateState: PrivateState}, like?: State): Stored => ({
    state: layout.fromCanonical(state, like),
    private: encodePrivateState(privateState),
  });

  const resource: ClusterResource = {
    schema: {version: kind.version ?? 0, block},
    legacy: true,
    identity: objectIdentity(name.identityVersion, api.namespaced, (state) => refOf(api, state)),

    validate: (config, diagnostics) => validate(layout.shape, config, diagnostics),

    upgrade: (version, json) => upgraded(kind, version, json),

    async move(sourceType, version, json) {
      const object = sourceType === 'kubernetes_manifest' && (await name.objectOfManifest?.(json));
      if (object) return blockFromJson(stateOfMoved(kind, type, object) as Json, block);
      const source = await name.twin(sourceType);
      if (!source) return undefined;

      const state = upgraded(source, version, json);
      const converted = source.legacyLayout === kind.legacyLayout ? state : layoutAdapterOf(source).toCanonical(state);
      return blockFromJson(converted as Json, block);
    },

    async read({state, private: bytes}, session) {
      const [ref, earlier] = [refOf(api, state), decodePrivateState(bytes)];
      const live = await withErrorContext({action: `read ${describeRef(ref)}`}, () =>
        textAt(state, 'timeouts', 'read')
          ? withTimeLimit(timeLimit(state, 'read'), session, (limited) => limited.client.get(ref, limited))
          : session.client.get(ref, session),
      );
      if (!live) return null;

      if (isJustMoved(state) && isSameObject(live, textAt(state, 'metadata', 'uid'))) {
        const imported = importTyped(kind, live, session.settings);
        rememberRefreshed(ref, () => kind.expand(imported.state), session);
        return stored(refreshTyped(kind, imported.state, imported.privateState, live, session.settings));
      }

      const prior = layout.toCanonical(state);
      const next = refreshTyped(kind, prior, earlier, live, session.settings);
      if (next.privateState.foundUid) warnOfAnotherObject(ref, session);
      else rememberRefreshed(ref, () => kind.expand(next.state), session);
      return next.state === prior ? {state, private: encodePrivateState(next.privateState)} : stored(next, state);
    },

    async plan(change, session) {
      const [config, prior] = [layout.toCanonical(change.config), change.prior && layout.toCanonical(change.prior)];
      const diagnostics = layout.diagnostics(session.diagnostics, change.config);
      const input = {config, prior, privateState: decodePrivateState(change.private) ?? {}};
      const keepsInPlace = (path: Path) => kind.legacyLayout?.staysInPlace?.(path, change.config) === true;
      const {state, replace, privateState} = await planChange(kind, input, keepsInPlace, {...session, diagnostics});
      return {
        state: layout.planned(state, {prior: change.prior, config: change.config}, state === prior),
        replace: replace.map((path) => layout.path(path, change.config)),
        private: encodePrivateState(privateState),
      };
    },

    async planDelete({state}, session) {
      if (dataKindOf(api)) await warnOfDataLoss(kind.expand(layout.toCanonical(state)), session);
    },

    async apply(change, session) {
      const [config, planned] = [layout.toCanonical(change.config), layout.toCanonical(change.planned)];
      const prior = change.prior && layout.toCanonical(change.prior);
      const earlier = decodePrivateState(change.private) ?? {};
      const write = new TypedWrite(kind, {prior, planned, config}, earlier);
      const diagnostics = layout.diagnostics(session.diagnostics, change.config);
      const limit = timeLimit(planned, prior ? 'update' : 'create', kind.timeouts);
      const result = await withTimeLimit(limit, {...session, diagnostics}, (limited) =>
        applyWrite(type, write, earlier, limited),
      ).catch((error: unknown) => Promise.reject(layout.relocate(error, change.config)));
      return stored(result, change.planned);
    },

    async delete({state}, session) {
      const ref = refOf(api, state);
      const options = {
        uid: textAt(state, 'metadata', 'uid'),
        propagation: kind.deletesInForeground ? ('Foreground' as const) : undefined,
      };
      await withErrorContext({action: `delete ${describeRef(ref)}`}, () =>
        withTimeLimit(timeLimit(state, 'delete', kind.timeouts), session, (limited) =>
          deleteAndWait(ref, options, limited),
        ),
      );
    },

    async import(from, session) {
      const live = await fetchExisting('import', importedRef(api, from), session);
      return stored(importTyped(kind, live, session.settings));
    },

    generateConfig: (state) => layout.fromCanonical(configFor(shape, layout.toCanonical(state)), state),

    list: {
      ...declared(`Finds ${api.kind} objects to import.`, listFilters()),
      async *find(config, session) {
        for await (const live of findObjects(api, config, kind.builtIn, session)) {
          const {state} = importTyped(kind, live, session.settings);
          for (const member of shape.members) if (member.sensitive) state[member.name] = null;
          yield {displayName: shortId(refOf(api, state)), state: layout.fromCanonical(state, undefined)};
        }
      },
    },

    describe: (state) => describeRef(refOf(api, state)),
    withUid: (state, uid) => ({...state, metadata: [{...blockAt(state, 'metadata'), uid}]}),
    async isPresent({state}, session) {
      const live = await session.client.get(refOf(api, state), session);
      // Every cluster has what a create takes over, so only one that someone has changed counts.
      return live !== undefined && !(kind.existing && isUntouched(live));
    },
    storedUid: (state) => textAt(state, 'metadata', 'uid'),
    foundUid: (stored) => decodePrivateState(stored.private)?.foundUid,
    liveUid: async (state, session) => (await session.client.get(refOf(api, state), session))?.metadata.uid,
  };
  return kind.extend?.(resource) ?? resource;
}
