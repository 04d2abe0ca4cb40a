// kubernetes_ingress spells a backend as the beta API did. That API is gone, so it is sent as v1, with the same meaning.
import {
  amend,
  block,
  blockAt,
  intOrString,
  hasUnknownLength,
  itemsOf,
  looseShape,
  rules,
  string,
  UNKNOWN,
  valueAt,
  within,
  type LegacyLayout,
  type Kind,
  type State,
  type Value,
} from '../../provider/schema/index.ts';
import ingress from './ingress.ts';

const betaBackend = looseShape({
  serviceName: string("The Service's name."),
  servicePort: intOrString('One of its ports, by number or name.', rules.portNumberOrName).serverDefault(),
});

const shape = amend(ingress.shape, {
  spec: within({
    defaultBackend: block('Where requests go that no rule matches.', betaBackend).named('backend'),
    rules: within({
      http: within({paths: within({pathType: undefined, backend: block('Where matching requests go.', betaBackend)})}),
    }),
  }),
});

const each = (blocks: Value | undefined, change: (block: State) => State): Value =>
  hasUnknownLength(blocks) ? UNKNOWN : itemsOf(blocks).map(change);

/** Converts every backend, and renames the default one. */
function renameBackends(
  state: State,
  [from, to]: [string, string],
  backend: (block: State) => State,
  path: State,
): State {
  const route = (block: State) => ({...block, ...path, backend: each(block.backend, backend)});
  const rule = (block: State) => ({...block, http: each(block.http, (http) => ({path: each(http.path, route)}))});
  const spec = ({[from]: fallback, ...block}: State) => ({
    ...block,
    [to]: each(fallback, backend),
    rule: each(block.rule, rule),
  });
  return {...state, spec: each(state.spec, spec)};
}

function toV1({service_name: name, service_port: port = null}: State): State {
  const isNumber = typeof port === 'string' && /^\d+$/.test(port);
  const spelled =
    port === UNKNOWN
      ? {name: UNKNOWN, number: UNKNOWN}
      : {name: isNumber ? null : port, number: isNumber ? Number(port) : null};
  return {resource: [], service: [{name, port: [spelled]}]};
}

function toBeta(backend: State): State {
  const {name = null, number} = blockAt(backend, 'service', 'port') ?? {};
  const port = typeof number === 'number' && number ? String(number) : name;
  return {service_name: valueAt(backend, 'service', 'name'), service_port: number === UNKNOWN ? UNKNOWN : port};
}

const legacyLayout: LegacyLayout = {
  shape,
  // A route that the beta API made has this path type. The merge sends only changes, so any other type stays.
  toCanonical: (state) =>
    renameBackends(state, ['backend', 'default_backend'], toV1, {path_type: 'ImplementationSpecific'}),
  fromCanonical: (state) => renameBackends(state, ['default_backend', 'backend'], toBeta, {}),
  sameLayout: () => true,
  path(path) {
    const renamed = path.map((step) => (step === 'default_backend' ? 'backend' : step));
    const end = renamed.findIndex((step) => step === 'service' || step === 'path_type');
    return end < 0 ? renamed : renamed.slice(0, end);
  },
};

export default {...ingress, version: 1, legacyLayout} satisfies Kind;
