import {dig, objectOf} from '../../../provider/support/json.ts';
import {scenario} from '../../harness/index.ts';
import {configMap, definition, hookJob} from '../helm/support.ts';
import {listed, MAJORS, nested, setting, setUpHelm, use, type Major} from './support.ts';

const dependency = (name: string) => ({name, version: '1.0.0', condition: `${name}.on`});
const subchart = (name: string) => ({
  [`charts/${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
  [`charts/${name}/crds/a.yaml`]: definition(`${name}.example.com`),
  [`charts/${name}/templates/a.yaml`]: configMap(name),
});

const CHART = {
  'Chart.yaml': JSON.stringify({
    apiVersion: 'v2',
    name: 'shop',
    version: '1.0.0',
    dependencies: ['used', 'unused'].map(dependency),
  }),
  'values.yaml': '{used: {"on": true}, unused: {"on": false}}',
  ...subchart('used'),
  ...subchart('unused'),
  'crds/a.yaml': definition('own.example.com') + definition('second.example.com'),
  'templates/NOTES.txt': 'Mode\n  {{ .Values.mode }}\n',
  'templates/many.yaml': `{{ range until 11 }}\n${configMap('map-{{ . }}')}{{ end }}`,
  'templates/facts.yaml': configMap(
    'facts',
    '{kube: {{ .Capabilities.KubeVersion.Version }}, api: "{{ .Capabilities.APIVersions.Has "example.com/v1" }}", ' +
      'upgrade: "{{ .Release.IsUpgrade }}", at: {{ .Release.Namespace }}, mode: "{{ .Values.mode }}"}',
  ),
  'templates/hooks.yaml': hookJob('migrate', 'pre-install', 'shop:1') + hookJob('check', 'test', 'shop:1'),
};

const variants = (major: Major) => ({
  plain: '',
  full: `namespace = "web"\ninclude_crds = true\nskip_tests = true\nkube_version = "1.31.2"\napi_versions = ["example.com/v1"]
    ${listed(major, 'set', [setting('mode', 'fast')])}`,
  some: 'show_only = ["templates/f*.yaml", "charts/used/templates/a.yaml"]',
  upgrade: 'is_upgrade = true\ndisable_webhooks = true',
  unedited: nested(major, 'postrender', 'binary_path = "false"'),
});

const reading = (type: string, name: string, body: string) =>
  `data "${type}" "${name}" {\nname = "shop"\nchart = "./chart"\n${body}\n}
  output "${name}" { value = {for key in ["manifest", "manifests", "crds", "notes"] : key => nonsensitive(sensitive(data.${type}.${name}[key]))} }\n`;

for (const major of MAJORS)
  scenario(`helm_template of ${major}.x gives the peer's text, without a cluster`, async (s) => {
    await setUpHelm(s, CHART, major === 2 ? '3' : '4');
    const config = Object.entries(variants(major)).map(([name, body]) => reading('helm_template', name, body));
    // Nothing can listen on port 0.
    const nowhere = nested(major, 'kubernetes', 'host = "http://127.0.0.1:0"');
    await use(s, 'peer', major, nowhere);
    await s.applyOnly(config.join(''));
    const theirs = s.tf.outputs();
    s.tf.remove('terraform.tfstate');
    await use(s, 'bowline', major, nowhere);
    await s.applyOnly();
    s.t.regex(String(dig(theirs, 'full', 'manifest')), /queues\.used\.example/);
    s.t.deepEqual(s.tf.outputs(), theirs);
  });

scenario('kubernetes_helm_template asks the cluster only to validate', async (s) => {
  const odd = '{{ with .Values.odd }}{{ toYaml . }}{{ end }}';
  await setUpHelm(s, {'templates/facts.yaml': CHART['templates/facts.yaml'], 'templates/odd.yaml': odd});
  const template = (body: string) => reading('kubernetes_helm_template', 'it', `namespace = "${s.ns}"\n${body}`);
  const withObject = (object: object) =>
    template(`validate = true\nvalues = [${JSON.stringify(JSON.stringify({odd: object}))}]`);
  const metadata = {name: 'odd'};

  await s.applyOnly(template('validate = true\nkube_version = "1.2.3"'));
  s.t.regex(String(dig(s.tf.outputs(), 'it', 'manifest')), /kube: v1\.3\d/);
  s.t.is(await s.kube.find('ConfigMap', 'facts'), undefined);
  await s.fails('plan', withObject({apiVersion: 'none.example.com/v1', kind: 'Odd', metadata}), /serves no Odd/);
  await s.fails('plan', withObject({apiVersion: 'v1', kind: 'ConfigMap', metadata, odd: 1}), /unknown field "odd"/);

  s.tf.provider('host = "http://127.0.0.1:0"');
  await s.applyOnly(
    template('kube_version = "1.2.3"\npostrender = {binary_path = "sed", args = ["s/facts$/edited/"]}'),
  );
  s.t.deepEqual(Object.keys(objectOf(dig(s.tf.outputs(), 'it', 'manifests'))), ['templates/facts.yaml']);
  s.t.regex(String(dig(s.tf.outputs(), 'it', 'manifest')), /name: edited[^]*kube: v1\.2\.3/);
});
