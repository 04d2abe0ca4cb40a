import {cpSync, existsSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {resolveProvider} from '../../../test-cluster/tools/index.ts';
import {mirrorSettings} from '../../../test-cluster/tools/terraform.ts';
import {mirror} from '../../harness/environment.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {bowline, succeeding} from './support.ts';

const GOOGLE = '7.33.0';

function copyIn(s: Scenario, directory: string) {
  for (const file of ['provider.tf', 'versions.tf']) s.tf.remove(file);
  cpSync(join(ROOT, directory), s.tf.directory, {
    recursive: true,
    filter: (path) => !/\.terraform|\.tfstate/.test(path),
  });
}

async function diagnosticsOf(s: Scenario, ...args: string[]) {
  const {stdout, stderr} = await s.tf.exec(['validate', '-json', ...args]);
  s.t.is(stderr, '');
  return JSON.parse(stdout).diagnostics.map(({range, summary, detail}) => `${range?.filename}: ${summary}: ${detail}`);
}

scenario('every example in the reference validates without a warning', {cli: 'terraform'}, async (s) => {
  s.tf.remove('versions.tf');
  cpSync(join(ROOT, 'examples/provider.tf'), s.tf.path('provider.tf'));
  for (const folder of ['resources', 'data-sources', 'ephemeral-resources', 'actions', 'functions'])
    for (const file of readdirSync(join(ROOT, 'examples', folder)))
      cpSync(join(ROOT, 'examples', folder, file), s.tf.path(`${folder}-${file}`));
  for (const page of readdirSync(join(ROOT, 'docs/list-resources'))) {
    const [, query] = /```terraform\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/list-resources', page), 'utf8'))!;
    s.tf.write(`${page}.tfquery.hcl`, query);
  }
  s.t.deepEqual(await diagnosticsOf(s, '-query'), []);
});

scenario('the GKE configuration validates against the google provider', async (s) => {
  copyIn(s, 'acceptance/gke');
  s.tf.write('cli.tfrc', mirrorSettings(mirror, await resolveProvider('google', GOOGLE)));
  s.t.deepEqual(await diagnosticsOf(s), []);
});

scenario("a module's own tests pass on a cluster from the bowline command", {simulated: true}, async (s) => {
  copyIn(s, 'examples/module-test');
  const cluster = (verb: string) => succeeding(bowline(['cluster', verb], {cwd: s.tf.directory}));
  let kubeconfig: string;
  try {
    s.tf.env.KUBE_CONFIG_PATH = kubeconfig = (await cluster('up')).trim();
    s.t.regex(await s.tf.must(['test', '-no-color']), /2 passed, 0 failed/);
  } finally {
    await cluster('down');
  }
  s.t.false(existsSync(kubeconfig));
});
