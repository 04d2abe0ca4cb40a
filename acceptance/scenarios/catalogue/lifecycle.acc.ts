import {dig} from '../../../provider/support/json.ts';
import {kinds} from '../../../resources/kinds.ts';
import {scenario} from '../../harness/index.ts';
import {apart, currentNames, example, isServed, together} from './examples.ts';

const image = (app, at = 'spec.template.spec') => [
  `${app}:1`,
  `${app}:2`,
  `${at}.containers.0.image`,
  `example.com/${app}:2`,
];
const labelled = ['metadata {', 'metadata {\nlabels = { step = "two" }', 'metadata.labels.step', 'two'];

/** For each kind, an edit of its example that is made in place: text, its replacement, and where the API shows it. */
const edits = {
  api_service_v1: ['= 15', '= 20', 'spec.versionPriority', 20],
  cluster_role_binding_v1: ['name = "auditors"', 'name = "reviewers"', 'subjects.0.name', 'reviewers'],
  cluster_role_v1: ['"list"', '"watch"', 'rules.0.verbs', ['get', 'watch']],
  config_map_v1: ['"live"', '"paused"', 'data.mode', 'paused'],
  cron_job_v1: image('report', 'spec.jobTemplate.spec.template.spec'),
  csi_driver_v1: ['"File"', '"None"', 'spec.fsGroupPolicy', 'None'],
  custom_resource_definition_v1: [
    '"integer"',
    '"number"',
    'spec.versions.0.schema.openAPIV3Schema.properties.spec.properties.depth.type',
    'number',
  ],
  daemon_set_v1: image('logs'),
  default_service_account_v1: ['"registry"', '"mirror"', 'imagePullSecrets', [{name: 'mirror'}]],
  deployment_v1: image('web'),
  device_class_v1: ["'gpu.", "'tpu.", 'spec.selectors.0.cel.expression', "device.driver == 'tpu.example.com'"],
  endpoint_slice_v1: ['= true', '= false', 'endpoints.0.conditions.ready', false],
  endpoints_v1: ['2.10', '2.11', 'subsets.0.addresses', [{ip: '192.0.2.11'}]],
  flow_schema_v1: ['900', '950', 'spec.matchingPrecedence', 950],
  horizontal_pod_autoscaler_v1: ['= 70', '= 60', 'spec.targetCPUUtilizationPercentage', 60],
  horizontal_pod_autoscaler_v2: ['= 70', '= 60', 'spec.metrics.0.resource.target.averageUtilization', 60],
  ingress_class_v1: ['"public"', '"private"', 'spec.parameters.name', 'private'],
  ingress_v1: ['number = 80', 'name = "http"', 'spec.rules.0.http.paths.0.backend.service.port', {name: 'http'}],
  job_v1: ['= 2', '= 3', 'spec.backoffLimit', 3],
  lease_v1: ['= 15', '= 30', 'spec.leaseDurationSeconds', 30],
  limit_range_v1: ['512Mi', '1024Mi', 'spec.limits.0.default.memory', '1Gi'],
  mutating_admission_policy_binding_v1: [
    '"front"',
    '"back"',
    'spec.matchResources.namespaceSelector.matchLabels.tier',
    'back',
  ],
  mutating_admission_policy_v1: [
    '"CREATE"',
    '"UPDATE"',
    'spec.matchConstraints.resourceRules.0.operations',
    ['UPDATE'],
  ],
  mutating_webhook_configuration_v1: ['= 5', '= 7', 'webhooks.0.timeoutSeconds', 7],
  namespace_v1: ['{ team', '{ step = "two", team', 'metadata.labels.step', 'two'],
  network_policy_v1: ['8080', '"http"', 'spec.ingress.0.ports.0.port', 'http'],
  persistent_volume_claim_v1: ['10Gi', '20Gi', 'spec.resources.requests.storage', '20Gi'],
  persistent_volume_v1: ['100Gi', '200Gi', 'spec.capacity.storage', '200Gi'],
  pod_disruption_budget_v1: ['max_unavailable', 'min_available', 'spec.minAvailable', 1],
  pod_template_v1: image('worker', 'template.spec'),
  pod_v1: ['spec {', 'spec {\nactive_deadline_seconds = 3600', 'spec.activeDeadlineSeconds', 3600],
  priority_class_v1: ['checkout', 'basket', 'description', 'For the basket only.'],
  priority_level_configuration_v1: ['= 16', '= 32', 'spec.limited.limitResponse.queuing.queues', 32],
  replica_set_v1: ['replicas = 2', 'replicas = 3', 'spec.replicas', 3],
  replication_controller_v1: ['replicas = 2', 'replicas = 3', 'status.replicas', 3],
  resource_claim_template_v1: labelled,
  resource_claim_v1: labelled,
  resource_quota_v1: ['100', '200', 'status.hard.pods', '200'],
  role_binding_v1: ['"deployer"', '"builder"', 'subjects.0.name', 'builder'],
  role_v1: ['"pods"', '"services"', 'rules.0.resources', ['services']],
  runtime_class_v1: ['64Mi', '128Mi', 'overhead.podFixed.memory', '128Mi'],
  secret_v1: ['"app"', '"admin"', 'data.username', btoa('admin')],
  service_account_v1: ['"registry"', '"mirror"', 'imagePullSecrets', [{name: 'mirror'}]],
  service_cidr_v1: labelled,
  service_v1: ['8080', '"http"', 'spec.ports.0.targetPort', 'http'],
  stateful_set_v1: image('db'),
  storage_class_v1: ['noatime', 'discard', 'mountOptions', ['discard']],
  validating_admission_policy_binding_v1: ['"Deny"', '"Warn"', 'spec.validationActions', ['Warn']],
  validating_admission_policy_v1: ['<= 50', '<= 60', 'spec.validations.0.expression', 'object.spec.replicas <= 60'],
  validating_webhook_configuration_v1: ['= 5', '= 7', 'webhooks.0.timeoutSeconds', 7],
  volume_attributes_class_v1: labelled,
};

for (const name of currentNames.filter((name) => !isServed(name))) {
  scenario(`kubernetes_${name} says that this cluster does not serve its kind`, async (s) => {
    await s.fails('apply', example(s, name), /does not serve/);
  });
}

// Many kinds share a configuration, since most of a short command is the launch of the CLI and the plugin.
for (const [title, names] of [
  ['each kind is', together],
  ['a limit range and a quota are', apart],
]) {
  scenario(`${title} created, updated, imported and destroyed`, async (s) => {
    await s.apply(names.map((name) => example(s, name)).join('\n'));
    const instances = s.tf.instances();
    s.t.deepEqual(instances.map(({type}) => type).sort(), names.map((name) => `kubernetes_${name}`).sort());

    const {actions} = await s.apply(
      names.map((name) => example(s, name).replace(edits[name][0], edits[name][1])).join('\n'),
    );
    s.t.deepEqual(actions, Object.fromEntries(instances.map(({address}) => [address, 'update'])));
    for (const {type, attributes} of instances) {
      const name = type.replace('kubernetes_', '');
      const [, , path, expected] = edits[name];
      const {api} = (await kinds[name].load()).default;
      const object = await s.kube.get(`${api.apiVersion}/${api.kind}`, attributes.id.split('/').at(-1));
      const steps = path.split('.').map((step) => (/^\d$/.test(step) ? Number(step) : step));
      s.t.deepEqual(dig(object, ...steps), expected, type);
    }
    await s.reimport();
  });
}
