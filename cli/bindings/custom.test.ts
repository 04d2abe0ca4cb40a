import {mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {compile} from 'json-schema-to-typescript';
import {run} from '../../test-cluster/tools/run.ts';
import {folderWith, utf16} from '../folder.test-support.ts';
import {kindsInPath} from './crds.ts';
import {classOf, customConstruct, moduleOf} from './custom-constructs.ts';

const MODULES = join(import.meta.dirname, '../../node_modules');

const crd = (spec: object = {}) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  spec: {group: 'example.com', names: {kind: 'HTTPQueue'}, versions: [{name: 'v1', served: true}], ...spec},
});
const json = (value: unknown) => JSON.stringify(value, null, 2);
const read = (t, content: string | Buffer) => kindsInPath(join(folderWith(t, {'crd.yaml': content}), 'crd.yaml'));

const VERSIONS = crd({versions: ['v1alpha1', 'v1beta2', 'v1'].map((name, i) => ({name, served: i > 0}))});

for (const [title, content] of Object.entries({
  'a file with other objects': `# An operator\nkind: Namespace\n---\n---\n${json(VERSIONS)}\n`,
  "kubectl's list": json({kind: 'List', items: [VERSIONS]}),
  'a file with a BOM and CRLF': `\uFEFF${json(VERSIONS).replaceAll('\n', '\r\n')}`,
  'UTF-16': utf16(json(VERSIONS)),
})) {
  test(`each served version in ${title} gets a construct`, (t) => {
    t.deepEqual(
      read(t, content).map((custom) => `${moduleOf(custom)} ${classOf(custom)}`),
      ['example.com/http-queue-v1beta2 HTTPQueueV1Beta2', 'example.com/http-queue-v1 HTTPQueueV1'],
    );
  });
}

for (const [title, content, message] of [
  ['an empty file', '', /crd\.yaml holds no CustomResourceDefinition\. Give --crd/],
  ['a custom object', 'apiVersion: example.com/v1\nkind: Queue', /holds no CustomResourceDefinition/],
  ['broken YAML', 'a: [', /crd\.yaml: Invalid YAML in document 1, line \d.* Correct it\.$/],
  ['a template', '{{- if .Values.crds }}\nkind: x\n{{- end }}', /render it with "helm template"\.$/],
  ['an old CRD', json({...crd(), apiVersion: 'apiextensions.k8s.io/v1beta1'}), /is not apiextensions\.k8s\.io\/v1\./],
  ['a CRD that serves nothing', json(crd({versions: [{name: 'v1', served: false}]})), /serves a version/],
  ['a path as a group', json(crd({group: '../example.com'})), /needs a valid spec\.group/],
  ['code as a kind', json(crd({names: {kind: 'A {} //'}})), /needs a valid spec\.names\.kind/],
  ['code as a version', json(crd({versions: [{name: "v1'", served: true}]})), /needs a valid name for each version/],
] as const) {
  test(`${title} is refused in one line`, (t) => {
    t.notRegex(t.throws(() => read(t, content), {message}).message, /\n/);
  });
}

test("a folder's CRDs are found at any depth, and its other files are passed over", (t) => {
  const others = {'kustomization.yaml': 'resources: [bases/queue.yml]', 'README.md': 'a: [', '.git/x.json': '['};
  const folder = folderWith(t, {...others, 'bases/queue.yml': json(crd())});
  t.deepEqual(kindsInPath(folder).map(classOf), ['HTTPQueueV1']);
  t.throws(() => kindsInPath(folderWith(t, others)), {message: /holds no CustomResourceDefinition/});
});

const TEXT = '*/ throw 1; /* `${x}` "\\\n';
const object = (properties: object, more = {}) => ({type: 'object', properties, ...more});
const STRING = {type: 'string'};

/** A field's schema, the values that compile, and those that do not. */
const FIELDS: Record<string, [object, string[], string[]]> = {
  nested: [object({name: STRING}), ["{name: 'a'}", '{}'], ["{nmae: 'a'}", '{name: 1}']],
  required: [object({a: STRING, b: {...STRING, default: 'x'}}, {required: ['a', 'b']}), ["{a: ''}"], ["{b: ''}"]],
  list: [{type: 'array', items: object({port: {type: 'integer'}}), maxItems: 16}, ['[{port: 1}]'], ['[{prot: 1}]']],
  choices: [{type: 'array', items: {...STRING, enum: ['A', 'B', null]}}, ["['A', 'B']"], ["['C']"]],
  flags: [{type: 'array', items: {type: 'boolean'}}, ['[true, Token.asAny(1)]'], ["['true']", 'true']],
  port: [{'x-kubernetes-int-or-string': true, anyOf: [{type: 'integer'}, STRING]}, ['1', "'http'"], ['true']],
  map: [{type: 'object', additionalProperties: object({a: STRING})}, ["{any: {a: ''}}"], ['{any: {b: 1}}']],
  empty: [{type: 'object'}, ['{}'], ['{a: 1}']],
  free: [{'x-kubernetes-preserve-unknown-fields': true}, ['[1]', '{a: 1}'], []],
  open: [object({a: STRING}, {'x-kubernetes-preserve-unknown-fields': true}), ['{b: 1}'], ['{a: 1}']],
  union: [object({a: STRING, b: STRING}, {oneOf: [{required: ['a']}, {required: ['b']}]}), ["{a: ''}"], ["{c: ''}"]],
  embedded: [object({spec: STRING}, {'x-kubernetes-embedded-resource': true}), ["{kind: 'A', spec: ''}"], ['{x: 1}']],
  keywords: [
    object(
      Object.fromEntries(
        ['$ref', 'title', 'id', 'type', 'tsType', 'required', 'properties'].map((key) => [key, STRING]),
      ),
    ),
    ["{$ref: '', title: '', id: '', type: '', tsType: '', required: '', properties: ''}"],
    ['{tsType: 1}'],
  ],
  code: [{...STRING, tsType: TEXT, $ref: 'missing.json', title: TEXT, description: TEXT}, ["''"], ['1']],
  [TEXT]: [{...STRING, enum: [TEXT]}, [json(TEXT)], ["''"]],
};

test("a schema's types decide what compiles, and its text stays text", async (t) => {
  const properties = Object.fromEntries(Object.entries(FIELDS).map(([name, [schema]]) => [name, schema]));
  const openAPIV3Schema = object({spec: object(properties), status: object({})}, {description: TEXT});
  const versions = [
    {name: 'v1', served: true, schema: {openAPIV3Schema}},
    {name: 'v2', served: true},
  ];
  const use = (manifest: string) => `new HTTPQueueV1(scope, '', {manifest: {${manifest}}});`;
  const refused = (line: string) => `// @ts-expect-error\n${line}`;
  const uses = Object.entries(FIELDS).flatMap(([name, [, good, bad]]) => {
    const setting = (value: string) => use(`metadata: {name: 'a'}, spec: {${json(name)}: ${value}}`);
    return [...good.map(setting), ...bad.map(setting).map(refused)];
  });
  const cwd = folderWith(t, {
    'manifest.ts': `export interface ManifestConfig {manifest: object}
      export class Manifest { constructor(_scope: object, _id: string, _config: ManifestConfig) {} }`,
    'main.ts': `import {Token, type App} from 'cdktf';
      import {HTTPQueueV1} from './example.com/http-queue-v1';
      import {HTTPQueueV2} from './example.com/http-queue-v2';
      declare const scope: App;
      new HTTPQueueV2(scope, '', {manifest: {metadata: {}, anything: 1}});
      ${['', "metadata: {namespace: 'a'}", 'metadata: {}, status: {}'].map(use).map(refused).join('\n')}
      ${uses.join('\n')}`,
  });
  symlinkSync(MODULES, join(cwd, 'node_modules'));
  for (const custom of read(t, json(crd({versions, scope: 'Cluster'})))) {
    mkdirSync(join(cwd, moduleOf(custom)), {recursive: true});
    for (const [file, text] of Object.entries(await customConstruct(custom, 'cdktf', compile)))
      writeFileSync(join(cwd, moduleOf(custom), file), text);
  }
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node20', 'main.ts'];
  t.like(await run(join(MODULES, '.bin/tsgo'), options, {cwd}), {code: 0, stdout: ''});
});
