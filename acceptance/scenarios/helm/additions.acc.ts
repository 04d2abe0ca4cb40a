// The arguments that hashicorp/helm lacks.
import {resolveTool} from '../../../test-cluster/tools/index.ts';
import {scenario} from '../../harness/index.ts';
import {configMap, containerOf, release, setUp, statuses, WEB} from './support.ts';

scenario(
  'patches, values_wo, wait_for and skip_schema_validation, set, changed and removed',
  {simulated: true},
  async (s) => {
    const {helm, path} = await setUp(s, {
      ...WEB,
      'values.schema.json': '{"properties": {"debug": {"type": "string"}}}',
      'templates/login.yaml': configMap('login', '{key: "{{ dig "login" "key" "none" .Values.AsMap | upper }}"}'),
    });
    s.tf.provider(
      `config_path = "${s.tf.kubeconfig}"\nhelm_path = "${path}"\nkustomize_path = "${await resolveTool('kustomize')}"`,
    );
    const patch = (image) =>
      `patches = [{
      target = {kind = "Deployment", name = "web"}
      patch = yamlencode({spec = {template = {spec = {containers = [{name = "web", image = "${image}"}]}}}})
    }]\n`;
    const written = (revision) =>
      `values_wo = [yamlencode({login = {key = var.word}})]\nvalues_wo_revision = ${revision}\n`;
    const config = (more) =>
      `variable "word" { ephemeral = true }\n${release(s, `skip_schema_validation = true\n${more}`)}`;
    let seen = '';
    const applied = async (word, more) => {
      s.tf.write('main.tf', config(more));
      s.tf.env.TF_VAR_word = `hunter-${word}`;
      seen += (await s.tf.must(['apply', '-auto-approve', '-no-color'])) + s.tf.read('terraform.tfstate');
      return [(await containerOf(s)).image, (await s.kube.get('ConfigMap', 'login')).data.key];
    };
    const observed = 'wait_for {\nname = "web"\nkind = "Deployment"\nfields = {"status.replicas" = "^[1-9]"}\n}';

    s.t.deepEqual(await applied('one', patch('example/missing:1') + written(1) + observed), [
      'example/missing:1',
      'HUNTER-ONE',
    ]);
    s.t.regex(await helm('get', 'manifest', 'shop'), /# Source: shop\/templates\/web.yaml\n[^#]*example\/missing:1/);
    s.t.deepEqual(await applied('two', patch('example/web:2') + written(1)), ['example/web:2', 'HUNTER-ONE']);
    s.t.regex(seen, /containers\[web\].image: example\/missing:1 -> example\/web:2/);
    s.t.deepEqual(await applied('three', written(2)), ['example/web:1', 'HUNTER-THREE']);
    await s.expectNoChanges();
    s.t.deepEqual(await applied('four', ''), ['example/web:1', 'NONE']);
    s.t.notRegex(seen, /hunter/i);

    const never = 'timeout = 2\nwait_for {\nkind = "Deployment"\ncondition { type = "Settled" }\n}';
    await s.fails('apply', config(never), /has no condition Settled/);
    await s.fails('plan', config(patch('a').replace('"web"}', '"absent"}')), /patches\[0\].*matches no object/);
    s.t.is((await statuses(s)).length, 4);
    s.tf.write('main.tf', config(''));
  },
);
