// The one lifecycle that runs every declared kind.
import {objectOf, type Json} from '../../support/json.ts';
import {declared} from '../../schema/declared.ts';
import type {Kind} from '../../schema/resource.ts';
import {textAt} from '../../schema/state.ts';
import {terraformBlock} from '../../schema/terraform-block.ts';
import {validate} from '../../schema/validate.ts';
import type {Identity, Stored} from '../../terraform/provider.ts';
import {blockFromJson} from '../../terraform/schema.ts';
import {hasUnknown, type State} from '../../terraform/value.ts';
import {attempting} from '../common/failures.ts';
import {fetchExisting, warnIfRecreated} from '../common/live.ts';
import {recall, remember, type Memory} from './private-state.ts';
import {describeRef, idOf, parseImport, refOf} from '../../objects/reference.ts';
import {plan} from './plan/plan.ts';
import type {ClusterResource} from '../common/session.ts';
import {timeLimit, withTimeLimit} from '../common/time-limit.ts';
import {deleteAndWait} from '../common/wait.ts';
import {checkOnServer} from '../common/dry-run.ts';
import {TypedWrite, type Steps} from './write.ts';
import {applyWrite, attemptOf} from './apply.ts';
import {configFor} from './generate-config.ts';
import {findObjects, listFilters} from '../common/listing.ts';
import {imported, refreshed} from './refresh.ts';
import {spellingOf} from './legacy-layout.ts';

export interface TypeName {
  type: string;
  /** The type to use instead of this one. */
  supersededBy?: string;
  /** Whether the incumbent gives this type an identity of version 1. */
  identityVersion: 0 | 1;
  /** The kind behind another name of the same thing, for `moved` blocks. */
  twin(type: string): Promise<Kind> | undefined;
}

export function typedResource(kind: Kind & Steps, name: TypeName): ClusterResource {
  const {api, shape} = kind;
  const {type, supersededBy} = name;
  const spelling = spellingOf(kind);
  const block = {...terraformBlock(spelling.shape, kind.doc), deprecated: supersededBy ? true : undefined};
  const stored = ({state, memory}: {state: State; memory: Memory}, like?: State): Stored => ({
    state: spelling.leave(state, like),
    private: remember(memory),
  });

  return {
    schema: {version: kind.version ?? 0, block},
    legacy: true,
    identity: identityOf(kind, name.identityVersion),

    validate(config, diagnostics) {
      if (supersededBy) {
        diagnostics.warn(
          `${type} is deprecated`,
          `Use ${supersededBy}. A moved block renames it without touching the object.`,
        );
      }
      validate(spelling.shape, config, diagnostics);
    },

    upgrade: (version, json) => upgraded(kind, version, json),

    async move(sourceType, version, json) {
      const source = await name.twin(sourceType);
      if (!source) return undefined;
      const state = upgraded(source, version, json);
      const converted = source.form === kind.form ? state : spellingOf(source).enter(state);
      return blockFromJson(converted as Json, block);
    },

    async read({state, private: bytes}, session) {
      const [ref, earlier, uid] = [refOf(api, state), recall(bytes), textAt(state, 'metadata', 'uid')];
      const live = await attempting({action: `read ${describeRef(ref)}`}, () =>
        textAt(state, 'timeouts', 'read')
          ? withTimeLimit(timeLimit(state, 'read'), session, (limited) => limited.client.get(ref, limited))
          : session.client.get(ref, session),
      );
      if (!live) return null;
      warnIfRecreated(describeRef(ref), uid, live, session);
      const prior = spelling.enter(state);
      const next = refreshed(kind, prior, earlier, live, session.settings);
      return next.state === prior ? {state, private: remember(next.memory)} : stored(next, state);
    },

    async plan(change, session) {
      const [config, prior] = [spelling.enter(change.config), change.prior && spelling.enter(change.prior)];
      const diagnostics = spelling.diagnostics(session.diagnostics, change.config);
      const {state, replace, memory} = plan(kind, config, prior, recall(change.private) ?? {}, diagnostics);
      const replaced = replace.filter((path) => !kind.form?.staysInPlace?.(path, change.config));
      if (
        session.settings.dryRun !== 'off' &&
        state !== prior &&
        !replaced.length &&
        !hasUnknown(config) &&
        !kind.secretValues
      ) {
        const write = new TypedWrite(kind, {prior, planned: state, config});
        const scope = `${write.ref.namespace} ${api.plural} ${prior ? 'update' : 'create'}`;
        if (prior || !kind.existing) {
          await checkOnServer(scope, attemptOf(write), {...session, diagnostics}, (brief) => write.send(brief, true));
        }
      }
      return {
        state: spelling.planned(state, {prior: change.prior, config: change.config}, state === prior),
        replace: replaced.map((path) => spelling.path(path, change.config)),
        private: remember(memory),
      };
    },

    async apply(change, session) {
      const [config, planned] = [spelling.enter(change.config), spelling.enter(change.planned)];
      const prior = change.prior && spelling.enter(change.prior);
      const earlier = recall(change.private) ?? {};
      const write = new TypedWrite(kind, {prior, planned, config}, earlier.writeOnlyKeys);
      const diagnostics = spelling.diagnostics(session.diagnostics, change.config);
      const limit = timeLimit(planned, prior ? 'update' : 'create', kind.timeouts);
      const result = await withTimeLimit(limit, {...session, diagnostics}, (limited) =>
        applyWrite(type, write, earlier, limited),
      ).catch((error: unknown) => Promise.reject(spelling.relocate(error, change.config)));
      return stored(result, change.planned);
    },

    async delete({state}, session) {
      const ref = refOf(api, state);
      const options = {
        uid: textAt(state, 'metadata', 'uid'),
        propagation: kind.deletesInForeground ? ('Foreground' as const) : undefined,
      };
      await attempting({action: `delete ${describeRef(ref)}`}, () =>
        withTimeLimit(timeLimit(state, 'delete', kind.timeouts), session, (limited) =>
          deleteAndWait(ref, options, limited),
        ),
      );
    },

    async import(from, session) {
      const live = await fetchExisting('import', parseImport(api, from), session);
      return stored(imported(kind, live, session.settings));
    },

    generateConfig: (state) => spelling.leave(configFor(shape, spelling.enter(state)), state),

    list: {
      ...declared(`Finds ${api.kind} objects to import.`, listFilters()),
      async *find(config, session) {
        for await (const live of findObjects(api, config, kind.builtIn, session)) {
          const {state} = imported(kind, live, session.settings);
          for (const member of shape.members) if (member.sensitive) state[member.name] = null;
          yield {displayName: idOf(refOf(api, state)), state: spelling.leave(state, undefined)};
        }
      },
    },

    storedUid: (state) => textAt(state, 'metadata', 'uid'),
    liveUid: async (state, session) => (await session.client.get(refOf(api, state), session))?.metadata.uid,
  };
}

function upgraded(kind: Kind, version: number, json: Json): State {
  const current = kind.upgrade?.(objectOf(json), version) ?? json;
  return blockFromJson(current, terraformBlock(spellingOf(kind).shape, kind.doc));
}

function identityOf({api}: Kind, version: number): Identity {
  return {
    version,
    attributes: {
      api_version: 'required',
      kind: 'required',
      name: 'required',
      ...(api.namespaced && {namespace: 'optional'}),
    },
    of(state) {
      const {name, namespace} = refOf(api, state);
      return name ? {api_version: api.apiVersion, kind: api.kind, name, namespace} : undefined;
    },
  };
}
