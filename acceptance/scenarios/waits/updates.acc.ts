import {scenario} from '../../harness/index.ts';
import {deployment, objectIn, podTemplate} from '../objects.ts';
import {addressesOf, expectActions, namedIn, twinNames, twins} from '../twins.ts';

const ROLLOUT = 'wait {\nrollout = true\n}';

scenario('an update waits for an address as a create does', {simulated: true}, async (s) => {
  const limit = 'timeouts {\nupdate = "4s"\n}';
  const service = (spec) => objectIn(s, 'v1', 'Service', {spec: {ports: [{port: 443}], ...spec}});
  const config = (balanced) =>
    twins('served', service(balanced && {type: 'LoadBalancer'}), {manifest: ROLLOUT}) +
    // No controller serves this class.
    twins('ignored', service(balanced && {type: 'LoadBalancer', loadBalancerClass: 'example.com/none'}), {
      typed: limit,
      manifest: `${ROLLOUT}\n${limit}`,
    }) +
    'output "address" {\nvalue = try(kubernetes_service_v1.served.status[0].load_balancer[0].ingress[0].ip, "")\n}';
  await s.applyOnly(config(false));

  const {errors} = await s.try('apply', config(true));
  s.t.deepEqual(namedIn(errors, /./), twinNames('ignored'));
  s.t.deepEqual(namedIn(errors, /no load balancer has given it an address/), twinNames('ignored'));
  s.t.is(s.tf.outputs().address, (await s.kube.get('Service', 'typed-served')).status.loadBalancer.ingress[0].ip);
});

scenario('a fix after a missed progress deadline is judged by its own rollout', {simulated: true}, async (s) => {
  const config = (image, progressDeadlineSeconds) => {
    const make = (name) => {
      const spec = {selector: {matchLabels: {app: name}}, template: podTemplate(name, {}, image)};
      return deployment(s, {...spec, replicas: 1, progressDeadlineSeconds})(name);
    };
    return twins('api', make, {manifest: ROLLOUT});
  };
  await s.applyOnly(config('app:1', 600));
  const {errors} = await s.try('apply', config('missing:2', 2));
  s.t.deepEqual(namedIn(errors, /failed: The rollout passed its progress deadline/), twinNames('api'));

  await s.applyOnly(config('slow-1:3', 600));
  for (const name of twinNames('api'))
    s.t.like((await s.kube.get('Deployment', name)).status, {replicas: 1, updatedReplicas: 1, availableReplicas: 1});
});

scenario('an update whose state was never saved is waited for by the next apply', {simulated: true}, async (s) => {
  const limit = 'timeouts {\nupdate = "2s"\n}';
  const config = (image) => {
    const make = (name) =>
      deployment(s, {replicas: 1, selector: {matchLabels: {app: name}}, template: podTemplate(name, {}, image)})(name);
    const waits = {typed: limit, manifest: `${ROLLOUT}\n${limit}`};
    return twins('killed', make, waits) + twins('edited', make, waits);
  };
  await s.applyOnly(config('app:1'));
  const state = s.tf.read('terraform.tfstate');
  for (const name of twinNames('edited'))
    await s.kube.edit('Deployment', name, ({spec}) => (spec.template.spec.containers[0].image = 'missing:2'));
  const targets = addressesOf(s, 'killed').map((address) => `-target=${address}`);
  await s.try('apply', config('missing:2'), targets);
  // A run that is killed saves no state.
  s.tf.write('terraform.tfstate', state);

  const outcome = await s.try('apply');
  expectActions(s, {...outcome, errors: []}, {killed: 'update'});
  s.t.deepEqual(namedIn(outcome.errors, /was not ready within 2s/), twinNames('killed'));
});
