// Drawn secrets come in by every way, are respelled, and land in every sort of free text. No output may have one.
import {brotliDecompressSync} from 'node:zlib';
import {scenario} from '../../harness/index.ts';
import {Random} from '../../model/random.ts';
import {release, setUp} from './support.ts';

const SEEDS = (process.env.SEED ?? '1').split(',');
const ALPHABETS = ['abcdefghijklmnopqrstuvwxyz', '0123456789', 'abcXYZ0189-_ .@/:+=&'];

const WAYS = {
  values: '$.Values.plain',
  set: '$.Values.set',
  sensitive: '$.Values.marked',
  written: '$.Values.written',
  lookup: '(dig "data" "key" "" (lookup "v1" "Secret" $.Release.Namespace "source") | b64dec)',
  random: '$drawn',
};
const SPELLINGS = [
  'toString',
  'upper',
  'title',
  'b64enc',
  'b32enc',
  'urlquery',
  'sha256sum',
  'trunc 12',
  'substr 3 16',
  'toJson',
  'replace "a" "4"',
  'printf "user:%s" | b64enc',
  'splitList "" | reverse | join ""',
];
const PLACES = ['variable', 'argument', 'data', 'line', 'annotation', 'custom', 'hook', 'notes'];

const drawSecret = (random) => {
  const alphabet = [...random.pick(ALPHABETS)];
  return `9${Array.from({length: 18}, () => random.pick(alphabet)).join('')}7`;
};

/** The Secret `truth` holds what each spelling came to, so the test need not know the functions. */
function chartFor(random, group) {
  const slots = Object.entries(WAYS).flatMap(([way, source]) =>
    PLACES.map((place) => ({place, name: `${way}-${place}`, text: `${source} | toString | ${random.pick(SPELLINGS)}`})),
  );
  const at = (place, write) =>
    slots
      .filter((slot) => slot.place === place)
      .map(({name, text}) => write(name, `{{ ${text} | quote }}`, `{{ ${text} }}`))
      .join(place === 'line' || place === 'notes' ? '\n    ' : ', ');
  const entry = (name, quoted) => `${name}: ${quoted}`;
  const pod = (container, more = '') => `{containers: [{name: app, image: "example/app:1", ${container}}], ${more}}`;
  return {
    'crds/queue.yaml': `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.${group}}
spec:
  group: ${group}
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {users: {type: array, items: {type: object, properties: {name: {type: string}}}}, spec: {type: object, additionalProperties: {type: string}}, short: {type: string, pattern: "^.$"}}`,
    'templates/NOTES.txt': `{{ $drawn := "" }}${at('notes', (_name, _quoted, bare) => bare)}`,
    'templates/all.yaml': `{{ $drawn := randAlphaNum 20 }}
{{- if eq .Values.stop "render" }}{{ fail (print "No: " ${slots.map(({text}) => `(${text}) " "`).join(' ')}) }}{{ end }}
apiVersion: v1
kind: Secret
metadata: {name: truth}
stringData: {${slots.map(({name, text}) => `${name}: {{ ${text} | quote }}`).join(', ')}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, annotations: {${at('annotation', entry)}}}
data: {${at('data', entry)}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: file}
data:
  app.ini: |
    colour = {{ .Values.colour }}
    ${at('line', (name, _quoted, bare) => `${name} = ${bare}`)}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: ${pod(`env: [${at('variable', (name, quoted) => `{name: ${name}, value: ${quoted}}`)}], args: [${at('argument', (_name, quoted) => quoted)}]`)}
---
apiVersion: ${group}/v1
kind: Queue
metadata: {name: orders}
spec: {${at('custom', entry)}}
users: [{name: {{ quote .Values.plain }}}]
{{ if eq .Values.stop "server" }}short: {{ print ${slots.map(({text}) => `(${text}) " "`).join(' ')} | quote }}{{ end }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, annotations: {helm.sh/hook: "post-upgrade"}}
spec:
  backoffLimit: 0
  template:
    spec: ${pod(`args: [${at('hook', (_name, quoted) => quoted)}]`, 'restartPolicy: Never').replace('app:1', '{{ if eq .Values.stop "hook" }}crash{{ else }}app{{ end }}:1')}
`,
    'values.yaml': 'stop: ""\ncolour: red\n',
  };
}

for (const seed of SEEDS) {
  scenario(`no output has a secret in any spelling, with seed ${seed}`, {simulated: true}, async (s) => {
    const random = new Random(seed);
    const group = `${s.ns}.example.com`;
    const {helm} = await setUp(s, chartFor(random, group), random.pick(['3', '4']));
    s.t.teardown(() => s.kube.delete('CustomResourceDefinition', `queues.${group}`));
    Object.assign(s.tf.env, {TF_LOG_PROVIDER: 'trace'});
    const secrets = new Map();
    const drawn = (name) => {
      const secret = drawSecret(random);
      secrets.set(secret, name);
      return secret;
    };
    let [outputs, states, revision] = ['', '', 0];

    const redraw = async () => {
      for (const name of ['plain', 'set', 'marked', 'written', 'inline', 'listed'])
        s.tf.env[`TF_VAR_${name}`] = drawn(name);
      await s.kube.patch('Secret', 'source', {stringData: {key: drawn('lookup')}});
      revision++;
    };
    const noteTruth = async () => {
      for (const [name, value] of Object.entries((await s.kube.find('Secret', 'truth'))?.data ?? {}))
        if (name !== 'random-notes') secrets.set(atob(value), name);
    };
    const inline = (name, variable) =>
      `{apiVersion = "v1", kind = "ConfigMap", metadata = {name = "${name}"}, data = {a = var.${variable}, b = "x\\n\${upper(var.${variable})}"}}`;
    const run = async (verb, stop = '') => {
      s.tf.write(
        'main.tf',
        `${['plain', 'set', 'marked', 'inline', 'listed'].map((name) => `variable "${name}" { sensitive = true }`).join('\n')}
        variable "written" { ephemeral = true }
        ${release(
          s,
          `values = [yamlencode({plain = var.plain}), "stop: '${stop}'"]
          set = [{name = "set", value = var.set, type = "string"}]
          set_sensitive = [{name = "marked", value = var.marked, type = "string"}]
          set_wo = [{name = "written", value = var.written, type = "string"}]
          set_wo_revision = ${revision}`,
        )}
        resource "kubernetes_bundle" "inline" {
          name = "inline"
          namespace = "${s.ns}"
          yaml = [yamlencode(${inline('inline', 'inline')})]
          manifests = [${inline('listed', 'listed')}]
        }`,
      );
      const {code, stdout, stderr} = await s.tf.exec([verb, '-auto-approve', '-no-color']);
      s.t.is(code, stop ? 1 : 0, stderr);
      // Terraform wraps and indents what it prints.
      outputs += `${stdout}${stderr}${s.tf.read('terraform.log')}`.replace(/\s/g, '');
      const records = s.tf.instances().map(({attributes}) => Buffer.from(attributes.tracking.slice(3), 'base64'));
      states += s.tf.read('terraform.tfstate') + records.map((it) => brotliDecompressSync(it)).join();
      await noteTruth();
    };

    await s.kube.create({apiVersion: 'v1', kind: 'Secret', metadata: {name: 'source'}});
    await redraw();
    await run('apply');
    await redraw();
    await run('apply');

    await s.kube.patch('ConfigMap', 'settings', {data: {'values-data': drawn('a hand edit')}});
    await s.kube.patch('ConfigMap', 'file', {data: {'app.ini': `colour = ${drawn('a hand edit')}\n`}});
    await s.kube.patch('ConfigMap', 'inline', {data: {a: drawn('a hand edit')}});
    await s.kube.edit('Deployment', 'web', ({spec}) => {
      spec.template.spec.containers[0].env[0].value = drawn('a hand edit');
    });
    await run('apply');

    const theirs = ['plain', 'colour'].map((name) => `--set-string=${name}=${drawn("another's revision")}`);
    await helm('upgrade', 'shop', './chart', '--reuse-values', '--no-hooks', ...theirs);
    await noteTruth();
    await run('apply');

    for (const stop of ['render', 'server', 'hook']) await run('apply', stop);
    await run('destroy');

    const found = (text, pattern = /./) =>
      [...secrets].filter(([secret, name]) => pattern.test(name) && text.includes(secret.replace(/\s/g, '')));
    s.t.true(secrets.size > 80);
    s.t.regex(outputs, /env\[values-variable\].value:changes/, 'the plans say what changes');
    s.t.deepEqual(found(outputs), []);
    s.t.deepEqual(found(states.replace(/\s/g, ''), /^written/), []);
  });
}
