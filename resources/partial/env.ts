import type {Session} from '../../provider/engine/session/session.ts';
import {DEFAULT_MANAGER} from '../../provider/objects/managers.ts';
import {appliedBy} from '../../provider/objects/ownership.ts';
import {follow, type FieldPath} from '../../provider/objects/path.ts';
import {describeRef, parseLongId} from '../../provider/objects/reference.ts';
import {
  arrayOf,
  blocks,
  dig,
  isObject,
  rules,
  string,
  textAt,
  UNKNOWN,
  type JsonObject,
} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {namedKind} from '../shared/kind-arguments.ts';
import {envVar} from '../shared/pod/env.ts';
import {refuseRepeats} from '../shared/repeats.ts';
import {findImported, withImport} from './import.ts';
import {withLiveEntries, type ArgumentEntries, type PartialSpec} from './partial-resource.ts';
import {anyTarget, anyTargetId, podTemplatePath} from './target.ts';

const KINDS = ['CronJob', 'DaemonSet', 'Deployment', 'Pod', 'ReplicaSet', 'ReplicationController', 'StatefulSet'];
const LISTS = {container: 'containers', initContainer: 'initContainers'} as const;
type Role = keyof typeof LISTS;

/** The incumbent accepts a kind in any case. */
const spelled = (kind: string) => KINDS.find((known) => known.toLowerCase() === kind.toLowerCase()) ?? kind;

function listPath(kind: string, role: Role): string[] {
  return [...(spelled(kind) === 'Pod' ? [] : podTemplatePath(spelled(kind))), 'spec', LISTS[role]];
}

function containerOf(model: JsonObject) {
  const role: Role = model.initContainer ? 'initContainer' : 'container';
  return {role, name: String(model[role]), list: listPath(String(model.kind), role)};
}

const containerNames = (live: JsonObject, list: FieldPath) =>
  arrayOf(follow(live, list)).map((item) => String(dig(item, 'name')));

function variablesOf(model: JsonObject): ArgumentEntries[] {
  const {list, name} = containerOf(model);
  // The empty value is sent, so that `force` also clears a value that someone else has set.
  const entries = arrayOf(model.env)
    .filter(isObject)
    .map((item) => ({value: '', ...item}));
  return [{field: 'env', path: [...list, {key: name}, 'env'], entries}];
}

/** Server-side apply would take an unknown name for a new container. */
function requireContainer(model: JsonObject, live: JsonObject): void {
  const {role, name, list} = containerOf(model);
  const names = containerNames(live, list);
  if (names.includes(name) || !arrayOf(model.env).length) return;
  const [noun, argument] = role === 'container' ? ['container', 'container'] : ['init container', 'init_container'];
  const choices = names.length ? `It has ${names.map((known) => `"${known}"`).join(', ')}.` : 'It has none.';
  throw new Problem(`No such ${noun}`, `The ${model.kind} has no ${noun} named "${name}". ${choices}`, [argument]);
}

const part: PartialSpec = {
  doc: 'Some environment variables of one container, in a workload that something else manages.',
  fields: {
    ...anyTarget,
    apiVersion: anyTarget.apiVersion.immutable(false),
    kind: string(
      `The kind of the workload: ${KINDS.join(', ')}.`,
      rules.textThat((kind) => KINDS.includes(spelled(kind)), `one of ${KINDS.join(', ')}`),
    )
      .required()
      .immutable(),
    container: string('The container to change. Set this or `init_container`.'),
    initContainer: string('The init container to change.'),
    env: blocks('A variable to set. All others are left alone.', envVar, 'name').required(),
  },
  check(config, report) {
    refuseRepeats(config, 'env', ['name'], report);
    const choices = [config.container, config.init_container];
    if (choices.includes(UNKNOWN) || choices.filter(Boolean).length === 1) return;
    report.error('One container is needed', 'Set exactly one of container and init_container.', ['container']);
  },
  kind: (state) => ({...namedKind(state), kind: spelled(textAt(state, 'kind') ?? '')}),
  id: anyTargetId,
  entries: variablesOf,
  checkLive: requireContainer,
};

const ID_FORM =
  'The id is "apiVersion=apps/v1,kind=Deployment,name=NAME,namespace=NAMESPACE". It may go on with ",container=NAME" ' +
  'or ",initContainer=NAME", and with ",fieldManager=NAME".';

/** Takes the variables that the manager owns. Those of others would be removed by the first apply, or conflict. */
async function importVariables(id: string, session: Session) {
  const parsed = parseLongId(id, ['container', 'initContainer', 'fieldManager']);
  if (!parsed || !KINDS.includes(spelled(parsed.ref.api.kind)))
    throw new Problem('Invalid import id', `${ID_FORM} "${id}" is not.`);
  const {
    api: {apiVersion, kind},
    name,
    namespace,
  } = parsed.ref;
  const {fieldManager = DEFAULT_MANAGER, ...named} = parsed.extra;

  const model = {apiVersion, kind, metadata: {name, namespace}};
  const ref = {...parsed.ref, api: {apiVersion, kind: spelled(kind)}};
  const action = `import the variables of ${describeRef(ref)}`;
  const live = await findImported(ref, session, 'the variables');

  const applied = appliedBy(live, fieldManager);
  const containers = (['container', 'initContainer'] as const).flatMap((role) =>
    containerNames(live, listPath(kind, role))
      .filter((container) => !Object.keys(named).length || named[role] === container)
      .map((container) => ({
        [role]: container,
        env: arrayOf(follow(applied, [...listPath(kind, role), {key: container}, 'env'])),
      })),
  );
  const owned = containers.filter(({env}) => env.length);
  const [chosen, rival] = owned.length ? owned : containers;
  if (!chosen) throw new Problem(`Cannot ${action}`, `It has no such container. ${ID_FORM}`);
  if (rival) throw new Problem(`Cannot ${action}`, `It has several containers, so the id must name one. ${ID_FORM}`);
  return {model: withLiveEntries(part, {...model, ...chosen}, live), manager: fieldManager};
}

export default withImport(part, importVariables);
