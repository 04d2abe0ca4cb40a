import type {ChildProcess} from 'node:child_process';
import {once} from 'node:events';
import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import type {AddressInfo} from 'node:net';
import {dirname, join} from 'node:path';
import {text} from 'node:stream/consumers';
import {sha256} from '../../../scripts/release/archive.ts';
import {resolveProvider} from '../../../test-cluster/tools/index.ts';
import {run, type RunOptions} from '../../../test-cluster/tools/run.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {bowlineFrom, environmentFor} from './packages.ts';
import {succeeding, temporary} from './support.ts';

/** An HTTP backend that notes what is asked of it. */
async function stateServer(s: Scenario) {
  const backend = {address: '', state: '', methods: [] as string[], onRequest: undefined as (() => void) | undefined};
  const server = createServer(async (request, response) => {
    backend.methods.push(request.method!);
    if (request.method === 'POST') backend.state = await text(request);
    backend.onRequest?.();
    response.end(request.method === 'GET' ? backend.state : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  s.t.teardown(() => void server.close().closeAllConnections());
  backend.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return backend;
}

const contentsOf = (...folders: string[]) =>
  folders
    .flatMap((folder) => readdirSync(folder, {recursive: true, withFileTypes: true}))
    .map((entry) => [join(entry.parentPath, entry.name), entry.isFile()] as const)
    .map(([path, isFile]) => `${path} ${isFile ? sha256(readFileSync(path)) : ''}`);

for (const [origin, cli] of [
  ['the tarball', 'terraform'],
  ['a git URL', 'tofu'],
] as const) {
  scenario(`try from ${origin} plans a folder of ${cli} on Bowline, and alters nothing`, {cli}, async (s) => {
    const [cwd, home, tmp] = [temporary('my stack'), temporary('my home'), temporary('tmp')];
    const backend = await stateServer(s);
    const files = {
      [join(home, '.terraformrc')]: `provider_installation {
        filesystem_mirror { path = "${await resolveProvider('kubernetes', '3.1.0')}" }
      }`,
      [join(home, '.terraform.d/credentials.tfrc.json')]: '{"credentials": {"127.0.0.1": {"token": "t"}}}',
      [join(cwd, 'main.tf')]: `${s.tf.read('provider.tf')}
        terraform {
          backend "http" {
            address      = "${backend.address}"
            lock_address = "${backend.address}"
            unlock_address = "${backend.address}"
          }
        }
        variable "mode" { default = "slow" }
        module "app" {
          source = "./app"
          mode   = var.mode
        }`,
      [join(cwd, 'app/main.tf')]: `variable "mode" {}
        resource "kubernetes_config_map_v1" "settings" {\n${s.meta('settings')}\ndata = { mode = var.mode }\n}`,
    };
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(file), {recursive: true});
      writeFileSync(file, content);
    }
    const options = {cwd, env: {...environmentFor(home), PATH: `${dirname(s.tf.cli)}:${process.env.PATH}`}};
    // Only the plan takes this argument.
    const env = {...options.env, TMPDIR: tmp, TF_CLI_ARGS: '-input=false'};
    const tryIt = (args: string[], onStart?: RunOptions['onStart']) =>
      bowlineFrom(origin, ['try', '--', '-no-color', ...args], {cwd, env, onStart});
    s.t.regex((await tryIt([])).stderr, /^bowline: This folder is not initialised\. Run .*\n$/);
    await succeeding(run(s.tf.cli, ['init'], options));
    await succeeding(run(s.tf.cli, ['apply', '-auto-approve'], options));
    const before = [contentsOf(cwd, home), await s.kube.get('ConfigMap', 'settings')];
    backend.methods.length = 0;

    const same = await tryIt([]);
    s.t.is(same.code, 0, same.stderr);
    s.t.regex(
      same.stdout,
      /hashicorp\/kubernetes in .*dist\/npm\/provider[^]*would change nothing: its plan is empty\.\n$/,
    );
    s.t.notRegex(same.stderr, /problems with the CLI configuration/);

    const pending = await tryIt(['-var', 'mode=very fast', '-detailed-exitcode']);
    s.t.is(pending.code, 2, pending.stderr);
    s.t.regex(
      pending.stdout,
      /"slow" -> "very fast"[^]*would change nothing\. Both providers plan the same change\.\n$/,
    );

    let child: ChildProcess;
    backend.onRequest = () => {
      // Only once: a later signal could find the command on its way out, with no handler.
      backend.onRequest = undefined;
      child.kill('SIGINT');
    };
    const interrupted = await tryIt([], (started) => (child = started));
    s.t.is(interrupted.code, 130, interrupted.stderr);

    s.t.deepEqual([contentsOf(cwd, home), await s.kube.get('ConfigMap', 'settings')], before);
    s.t.deepEqual([...new Set(backend.methods)], ['GET']);
    s.t.deepEqual(
      readdirSync(tmp).filter((name) => name.startsWith('bowline')),
      [],
    );
  });
}
