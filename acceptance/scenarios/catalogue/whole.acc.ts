// The catalogue in one configuration, which costs Terraform little more than one kind does.
import {kinds} from '../../../resources/kinds.ts';
import {scenario} from '../../harness/index.ts';
import {example, together} from './examples.ts';

const join = (s, names) => names.map((name) => example(s, name)).join('\n');

async function versions(s) {
  const found = {};
  for (const {type, attributes} of s.tf.instances()) {
    const {api} = (await kinds[type.replace('kubernetes_', '')].load()).default;
    const {name} = [attributes.metadata].flat()[0];
    const {uid, generation} = (await s.kube.get(`${api.apiVersion}/${api.kind}`, name)).metadata;
    found[type] = {uid, generation};
  }
  return found;
}

scenario(
  'every kind imports by identity, and its generated configuration plans nothing',
  {cli: 'terraform'},
  async (s) => {
    await s.applyOnly(join(s, together));
    const before = await versions(s);
    const {resources} = JSON.parse(s.tf.read('terraform.tfstate'));
    const imports = resources.map(
      ({type, name, instances}) =>
        `import {\nto = ${type}.${name}\nidentity = ${JSON.stringify(instances[0].identity)}\nprovider = kubernetes\n}`,
    );
    s.tf.remove('terraform.tfstate');
    s.tf.write('main.tf', imports.join('\n'));

    await s.tf.must(['plan', '-no-color', '-generate-config-out=generated.tf']);
    s.t.notRegex(s.tf.read('generated.tf'), /change-me|resource_version|cluster_ip /);
    s.tf.write('main.tf', imports.join('\n').replaceAll('provider = kubernetes', ''));
    const {actions} = await s.apply();
    s.t.deepEqual([...new Set(Object.values(actions))], ['import']);
    s.t.is(Object.keys(actions).length, together.length);
    s.t.deepEqual(await versions(s), before);
    s.t.is((await s.kube.get('Secret', 'database')).data.password, btoa('change-me'));
  },
);

const NEWER =
  /\n *(unhealthy_pod_eviction_policy|fs_group_policy) .*|\n *(match_conditions|overhead|scheduling) \{[^]*?\n {2,4}\}/g;
const NEW_KINDS =
  /custom_resource|policy_binding|flow_schema|priority_level|device_class|resource_claim|attributes_class|service_cidr|lease|pod_template|replica_set/;
const inBoth = (s, names) =>
  join(
    s,
    names.filter((name) => !NEW_KINDS.test(name)),
  ).replace(NEWER, '');

for (const version of ['3.1.0', '2.38.0']) {
  scenario(`state from hashicorp/kubernetes ${version} plans nothing, for every kind`, {simulated: true}, async (s) => {
    const names = together.filter((name) => version === '3.1.0' || !name.includes('admission_policy'));
    await s.tf.switchTo(version);
    await s.apply(inBoth(s, names));
    const before = await versions(s);
    await s.tf.switchTo();
    await s.expectNoChanges();

    const edited = inBoth(s, names).replace(
      'name      = "web"\n    namespace',
      'labels = { step = "two" }\nname = "web"\nnamespace',
    );
    s.t.deepEqual(await s.changedLines(edited), ['+ "step" = "two"']);
    await s.apply();
    s.t.deepEqual(await versions(s), before);
  });
}

scenario(
  'state that Bowline wrote opens in hashicorp/kubernetes 3.1.0, for every kind',
  {simulated: true},
  async (s) => {
    const config = inBoth(s, together);
    s.tf.provider(
      `config_path = ${JSON.stringify(s.tf.kubeconfig)}\nignore_annotations = ["^cloud.google.com/", "^cni.projectcalico.org/"]`,
    );
    await s.apply(config);
    await s.tf.switchTo('3.1.0');
    await s.expectNoChanges();
    await s.apply();
    await s.tf.switchTo();
    await s.expectNoChanges();
  },
);

scenario('each old name moves to its twin and changes nothing', async (s) => {
  const oldName = (name) => kinds[name].old ?? Object.keys(kinds).find((other) => kinds[other].supersededBy === name);
  const names = together.filter((name) => oldName(name) && name !== 'ingress_v1');
  const asOld = (name) => example(s, name).replace(`"kubernetes_${name}"`, `"kubernetes_${oldName(name)}"`);
  const {warnings} = await s.apply(names.map(asOld).join('\n'));
  s.t.true(warnings.some((text) => text.includes('kubernetes_daemonset is deprecated: Use kubernetes_daemon_set_v1')));

  const moves = s.tf.instances().map(({address, type}) => {
    const name = names.find((candidate) => `kubernetes_${oldName(candidate)}` === type);
    return `moved {\nfrom = ${address}\nto = ${address.replace(type, `kubernetes_${name}`)}\n}`;
  });
  const {actions} = await s.apply([join(s, names), ...moves].join('\n'));
  s.t.deepEqual([...new Set(Object.values(actions))], ['move']);
});
