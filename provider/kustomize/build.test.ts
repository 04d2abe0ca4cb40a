import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import test from 'ava';
import {resolveTool} from '../../test-cluster/tools/index.ts';
import {SharedState} from '../engine/session/session.ts';
import {renderOverlay} from './build.ts';

const secret = (value) => `apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData:\n  key: ${value}\n`;
const generator = (source) => `secretGenerator:\n- name: login\n  ${source}\n`;
const RESOURCE = 'resources: [a.yaml]\n';

for (const [title, kustomization, file, cause] of [
  ['a missing file', 'resources: [b.yaml]', '', /b.yaml: no such file/],
  ['a misspelled key', 'resource: []', '', /unknown field resource/],
  ['broken YAML', RESOURCE, secret('[hunter2'), /a.yaml.*line \d/],
  ['a value that reads as an alias', RESOURCE, secret('*hunter2'), /unknown anchor/],
  ['a value that reads as a map', RESOURCE, secret('{{hunter2}}'), /invalid map key|a.yaml/],
  ['a literal without a key', generator('literals: [key=hunter2, say hunter2]'), '', /literal sources/],
  ['a literal among the files', generator('files: ["key=hunter2=="]'), '', /file sources/],
  ['Latin-1', generator('envs: [a.yaml]'), Buffer.from('KEY=hunter2é', 'latin1'), /invalid utf8/],
  ['a broken patch', `${RESOURCE}patchesStrategicMerge:\n- |\n  stringData: {key: hunter2\n`, secret('a'), /Patch/],
  [
    'a patch of nothing',
    `${RESOURCE}patches:\n- patch: ${JSON.stringify(secret('hunter2').replace('login', 'other'))}`,
    secret('a'),
    /Secret.v1.noGrp\/other/,
  ],
  ['a chart', 'helmCharts: [{name: shop}]', '', /must specify --enable-helm/],
])
  test(`the error for ${title} gives the cause and no value`, async (t) => {
    const folder = mkdtempSync(join(tmpdir(), 'bowline-overlay-'));
    t.teardown(() => rmSync(folder, {recursive: true}));
    writeFileSync(join(folder, 'kustomization.yaml'), kustomization);
    writeFileSync(join(folder, 'a.yaml'), file);
    const session = {
      settings: {kustomizePath: await resolveTool('kustomize')},
      signal: new AbortController().signal,
      runState: new SharedState(),
    };
    const {message} = await t.throwsAsync(renderOverlay(folder, session));
    t.regex(message, cause);
    t.notRegex(message, /hunter2|104 117/);
  });
