// Mistakes that a resource finds in its configuration alone, each with the attribute that its error points at.
import test from 'ava';
import {provider} from '../provider/main.ts';
import {Diagnostics} from '../provider/terraform/diagnostics.ts';
import {blockFromJson} from '../provider/terraform/schema.ts';
import {formatPath} from '../provider/terraform/value.ts';

const metadata = [{name: 'web'}];
const labels = {app: 'web'};
const container = (name, more = {}) => ({name, image: 'app:1', ...more});
const app = {container: [container('app')]};
const probed = {readiness_probe: [{tcp_socket: [{port: '80'}]}]};
const template = (pod = {}, annotations = undefined) => ({
  metadata: [{labels, annotations}],
  spec: [{...app, ...pod}],
});

const deployment = (...parts) => [
  'deployment_v1',
  {spec: [{selector: [{match_labels: labels}], template: [template(...parts)]}]},
];
const annotated = (json) => deployment({}, {'pod.beta.kubernetes.io/init-containers': json});
const controller = (given, selector = labels) => ['replication_controller', {spec: [{selector, template: [given]}]}];
const onWorkload = (type, body) => [type, {api_version: 'apps/v1', kind: 'Deployment', ...body}];
const variables = (...names) => ({env: names.map((name) => ({name, value: '1'}))});

const POD = 'spec[0].template[0].spec[0]';
const ANNOTATION = 'spec[0].template[0].metadata[0].annotations["pod.beta.kubernetes.io/init-containers"]';

for (const [title, [type, body], ...expected] of [
  ['a sidecar with a probe', deployment({init_container: [container('proxy', {restart_policy: 'Always', ...probed})]})],
  [
    'another init container with a probe',
    deployment({init_container: [container('seed', probed)]}),
    /cannot have readiness_probe/,
    `${POD}.init_container[0].readiness_probe`,
  ],
  [
    "an init container with a container's name",
    deployment({init_container: [container('app')]}),
    /"app" is used twice/,
    `${POD}.init_container[0].name`,
  ],
  ['init containers in their annotation', annotated('[{"name":"a","image":"b"}]')],
  [
    'an annotation that is cut short',
    annotated('[{"name":'),
    /must be a JSON list of containers, but it is not JSON/,
    ANNOTATION,
  ],
  ['an annotation with a typo', annotated('[{"name":"a","imgae":"b"}]'), /\[0\]\.imgae is not a field/, ANNOTATION],

  ["a controller's flat template", controller(app)],
  ['both forms of template', controller({...app, ...template()}), /cannot be mixed/, 'spec[0].template[0].container'],
  ['a template without metadata', controller({spec: [app]}), /needs a metadata block/, 'spec[0].template[0].metadata'],
  [
    'a selector that misses the template',
    controller(template(), {app: 'other'}),
    /selector asks for app In \(other\)/,
    'spec[0].selector',
  ],

  ['write-only data with its revision', ['secret_v1', {data_wo: {a: 'b'}, data_wo_revision: 1}]],
  ['write-only data without it', ['secret_v1', {data_wo: {a: 'b'}}], /data_wo needs data_wo_revision/, 'data_wo'],

  ['two variables', onWorkload('env', {container: 'app', ...variables('A', 'B')})],
  [
    'one variable twice',
    onWorkload('env', {container: 'app', ...variables('A', 'A')}),
    /Two env blocks have the name "A"/,
    'env[1]',
  ],
  [
    'a variable of no container',
    onWorkload('env', variables('A')),
    /exactly one of container and init_container/,
    'container',
  ],
  ['no annotation', onWorkload('annotations', {}), /Set annotations, template_annotations or both/, 'annotations'],
]) {
  test(`${expected.length ? 'refuses' : 'takes'} ${title}`, async (t) => {
    const [resource, diagnostics] = [await provider.resources[`kubernetes_${type}`](), new Diagnostics()];
    resource.validate(blockFromJson({metadata, ...body}, resource.schema.block), diagnostics);
    const errors = diagnostics.all.filter(({severity}) => severity === 'error');
    const [message, attribute] = expected;
    t.deepEqual(
      errors.map(({path = []}) => formatPath(path)),
      message ? [attribute] : [],
    );
    for (const {summary, detail} of errors) t.regex(`${summary}: ${detail}`, message);
  });
}
