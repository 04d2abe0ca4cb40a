// The manual's check of a plan's JSON, run as it stands there.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {scenario} from '../../harness/index.ts';
import {release, setUp} from '../helm/support.ts';
import {bundle, workload} from './bundles.ts';

scenario("the manual's policy refuses a new privileged container of a bundle or a chart", async (s) => {
  const [, script] = /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/guides/plans.md'), 'utf8'));
  s.tf.write('check.mjs', script);
  const check = async (privileged) => {
    const web = (name) => workload(name, {securityContext: {privileged}});
    await setUp(s, {'templates/web.yaml': JSON.stringify(web('charted'))});
    s.tf.write('main.tf', bundle(s, [web('bundled')]) + release(s));
    await s.tf.must(['plan', '-out=saved']);
    const plan = await s.tf.must(['show', '-json', 'saved']);
    const onStart = (child) => child.stdin.end(plan);
    const {code, stderr} = await run(process.execPath, [s.tf.path('check.mjs')], {stdio: 'pipe', onStart});
    return [code, stderr];
  };
  s.t.deepEqual(await check(false), [0, '']);
  s.t.deepEqual(await check(true), [
    1,
    'kubernetes_bundle.shop: Deployment/bundled is privileged\nkubernetes_helm_release.shop: Deployment/charted is privileged\n',
  ]);
});
