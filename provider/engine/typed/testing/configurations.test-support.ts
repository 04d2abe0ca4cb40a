// Small valid configurations, in HCL's names. A single block is written as an object, and several as a list.

const configuration = (type, {metadata, ...rest}) => ({
  type: `kubernetes_${type}`,
  body: {metadata: {name: 'web', ...metadata}, ...rest},
});

const labels = {app: 'web'};
const podSpec = (pod, container) => ({container: {name: 'app', image: 'app:1', ...container}, ...pod});

/** A builder whose `pod`, `container` and `template` add to the pod spec, its container and its metadata. */
const workload =
  (type, ownSpec, own) =>
  ({spec, template, pod, container, ...rest} = {}) =>
    configuration(type, {
      spec: {...ownSpec, template: {metadata: {labels, ...template}, spec: podSpec(pod, container)}, ...spec},
      ...own,
      ...rest,
    });

const withSpec =
  (type, ownSpec, own = {}) =>
  ({spec, ...rest} = {}) =>
    configuration(type, {spec: {...ownSpec, ...spec}, ...own, ...rest});

const plain =
  (type, own = {}) =>
  (more = {}) =>
    configuration(type, {...own, ...more});

const selector = {match_labels: labels};

export const deployment = workload('deployment_v1', {selector}, {wait_for_rollout: false});
export const statefulSet = workload('stateful_set_v1', {selector, service_name: 'web'}, {wait_for_rollout: false});
export const job = workload('job_v1', {}, {wait_for_completion: false});
export const replicationController = workload('replication_controller_v1', {selector: labels}, {});
export const pod = ({spec, container, ...rest} = {}) =>
  configuration('pod_v1', {spec: podSpec(spec, container), ...rest});

export const service = withSpec('service_v1', {selector: labels, port: {port: 80}}, {wait_for_load_balancer: false});
export const networkPolicy = withSpec('network_policy_v1', {pod_selector: selector, policy_types: ['Ingress']});
export const ingress = withSpec('ingress_v1', {default_backend: {service: {name: 'web', port: {number: 80}}}});
export const claim = withSpec(
  'persistent_volume_claim_v1',
  {access_modes: ['ReadWriteOnce'], resources: {requests: {storage: '2Gi'}}},
  {wait_until_bound: false},
);
export const volume = withSpec('persistent_volume_v1', {
  access_modes: ['ReadWriteOnce'],
  capacity: {storage: '2Gi'},
  persistent_volume_source: {host_path: {path: '/data'}},
});
export const autoscaler = withSpec('horizontal_pod_autoscaler_v2', {
  max_replicas: 5,
  scale_target_ref: {kind: 'Deployment', name: 'web'},
});

export const limitRange = (limit) => configuration('limit_range_v1', {spec: {limit: {type: 'Container', ...limit}}});

export const configMap = plain('config_map_v1', {data: {mode: 'slow'}});
export const secret = plain('secret_v1');
export const clusterRole = plain('cluster_role_v1');
export const role = plain('role_v1', {rule: {api_groups: [''], resources: ['pods'], verbs: ['get']}});
export const roleBinding = plain('role_binding_v1', {
  role_ref: {api_group: 'rbac.authorization.k8s.io', kind: 'Role', name: 'reader'},
  subject: {kind: 'ServiceAccount', name: 'web'},
});
export const storageClass = plain('storage_class_v1', {storage_provisioner: 'disks.example.com'});

// The same places in a live workload.
export const podOf = (object) => object.spec.template.spec;
export const containerOf = (object) => podOf(object).containers[0];
