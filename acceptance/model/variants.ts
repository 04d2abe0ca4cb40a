// Edits that chance would rarely find: fields that are valid only together, and states in which other rules hold.
import type {Json} from '../../provider/support/json.ts';
import {parsePath} from './json-paths.ts';
import {ADDRESSES, NODE_PORTS} from './placeholders.ts';
import type {Edit} from './steps.ts';

/** Values by path, where null drops one. */
type Variant = Record<string, Json>;

const POD = 'spec.0.template.0.spec.0';
const CLAIM_SIZE = 'spec.0.resources.0.requests.storage';

const relabelled = (selector = 'spec.0.selector.0.match_labels'): Variant[] => [
  {[selector]: {app: 'other'}, 'spec.0.template.0.metadata.0.labels': {app: 'other'}},
  {[selector]: {app: 'typo'}},
];
const sizes = (path: string): Variant[] => ['5Gi', '15Gi', '20Gi', '10240Mi'].map((size) => ({[path]: size}));
const indexed = (count: number): Variant => ({
  'spec.0.completion_mode': 'Indexed',
  'spec.0.completions': count,
  'spec.0.parallelism': count,
});
const gates = (...names: string[]) => names.map((name) => ({name}));
const source = (name: string, block: Json): Variant => ({'spec.0.persistent_volume_source': [{[name]: [block]}]});

const VARIANTS: Record<string, Variant[]> = {
  config_map_v1: [{immutable: true}],
  secret_v1: [{immutable: true}, {type: 'kubernetes.io/basic-auth'}],
  limit_range_v1: [{'spec.0.limit.0.default': null, 'spec.0.limit.0.default_request': null}],
  daemon_set_v1: relabelled(),
  deployment_v1: [...relabelled(), {'spec.0.strategy': [{type: 'Recreate'}]}],
  replica_set_v1: relabelled(),
  replication_controller_v1: relabelled('spec.0.selector'),
  stateful_set_v1: [
    ...relabelled(),
    ...sizes(`spec.0.volume_claim_template.0.${CLAIM_SIZE}`),
    {'spec.0.update_strategy': [{type: 'OnDelete'}]},
  ],
  job_v1: [
    indexed(2),
    indexed(3),
    {...indexed(2), 'spec.0.backoff_limit_per_index': 1},
    {'spec.0.suspend': true},
    {'spec.0.suspend': true, [`${POD}.node_selector`]: {disk: 'fast'}},
    {[`${POD}.node_selector`]: {disk: 'slow'}},
    {[`${POD}.toleration`]: [{key: 'probe', operator: 'Exists'}]},
    {'spec.0.manual_selector': true, 'spec.0.selector': [{match_labels: {app: 'other'}}], ...relabelled()[0]},
  ],
  pod_v1: [
    {'spec.0.scheduling_gate': gates('one', 'two')},
    {'spec.0.scheduling_gate': gates('one')},
    {'spec.0.node_selector.disk': 'fast'},
    {'spec.0.toleration': [{key: 'probe', operator: 'Exists', effect: 'NoExecute', toleration_seconds: '7'}]},
    {'spec.0.container.0.image': 'example.com/toolbox:latest'},
  ],
  persistent_volume_claim_v1: [...sizes(CLAIM_SIZE), {'spec.0.storage_class_name': null}],
  persistent_volume_v1: [
    source('csi', {driver: 'one.example.com', volume_handle: 'probe'}),
    source('host_path', {path: '/probe'}),
    source('iscsi', {target_portal: 'one.example.com:3260', iqn: 'iqn.2001-04.com.example:one', lun: 1}),
  ],
  service_v1: [
    {'spec.0.type': 'ClusterIP'},
    {'spec.0.type': 'ClusterIP', 'spec.0.cluster_ip': 'None'},
    {'spec.0.cluster_ip': ADDRESSES[0] ?? null},
    {'spec.0.type': 'ExternalName', 'spec.0.external_name': 'one.example.com', 'spec.0.cluster_ip': null},
    {'spec.0.external_traffic_policy': 'Local', 'spec.0.health_check_node_port': NODE_PORTS[2] ?? null},
    {'spec.0.allocate_load_balancer_node_ports': false},
    {'spec.0.session_affinity': 'ClientIP'},
    {'spec.0.port.0.name': 'web', 'spec.0.port.1': {name: 'admin', port: 81}},
  ],
  service_cidr_v1: [{'spec.0.cidrs.1': 'fd00:97::/112'}],
};

export const variantsOf = (name: string): Edit[][] =>
  (VARIANTS[name] ?? []).map((variant) =>
    Object.entries(variant).map(([path, value]) => ({path: parsePath(path), value: value ?? undefined})),
  );
