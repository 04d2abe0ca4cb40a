// Edits of built-in kinds that server-side apply cannot express.
import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {configMap, deployment, objectIn, podTemplate} from '../objects.ts';

const variables = (...pairs) => pairs.map((pair) => ({name: pair.split('=')[0], value: pair.split('=')[1]}));
const ports = (...names) => names.map((name) => ({name, containerPort: name === 'admin' ? 9901 : 8443}));

scenario('repeated keys and emptied maps are updated, and the incumbent can go on', {cli: 'terraform'}, async (s) => {
  const workload = (container, pod = {}) =>
    deployment(s, {template: podTemplate('shop', {containers: [{name: 'app', image: 'app:1', ...container}], ...pod})});
  const config = ({env, listening, image, nodeSelector, data}) =>
    manifest('variables', workload({image, env})('variables')) +
    manifest('ports', workload({image, ports: listening})('ports')) +
    manifest('placed', workload({image}, {nodeSelector})('placed')) +
    manifest('flags', configMap(s, data)('flags'));
  const applyAndCompare = async (wanted) => {
    await s.apply(config(wanted));
    const pod = async (name) => (await s.kube.get('Deployment', name)).spec.template.spec;
    const [[{env, image}], [{ports: live}]] = [(await pod('variables')).containers, (await pod('ports')).containers];
    s.t.deepEqual(
      {
        env,
        image,
        listening: live.map(({name, containerPort}) => ({name, containerPort})),
        nodeSelector: (await pod('placed')).nodeSelector ?? {},
        data: (await s.kube.get('ConfigMap', 'flags')).data ?? {},
      },
      wanted,
    );
  };

  await s.applyOnly(
    config({
      image: 'app:1',
      env: variables('TZ=UTC', 'REGION=eu', 'TZ=CET', 'OLD=1'),
      listening: ports('https', 'grpc', 'admin'),
      nodeSelector: {pool: 'spot'},
      data: {beta: 'on'},
    }),
  );
  const emptied = {image: 'app:2', nodeSelector: {}, data: {}};
  await applyAndCompare({
    ...emptied,
    env: variables('TZ=UTC', 'REGION=us', 'TZ=EST'),
    listening: ports('https', 'h2', 'admin'),
  });
  // The incumbent cannot send a repeated key at all.
  await applyAndCompare({...emptied, env: variables('REGION=us', 'TZ=EST'), listening: ports('h2', 'admin')});

  await s.tf.switchTo('3.1.0');
  await applyAndCompare({
    image: 'app:3',
    env: variables('TZ=PST'),
    listening: ports('https'),
    nodeSelector: {pool: 'reserved'},
    data: {gamma: 'on'},
  });
  await s.tf.switchTo();
});

scenario('a block that is emptied and then dropped goes with the defaults that the server put in it', async (s) => {
  const scaleTargetRef = {apiVersion: 'apps/v1', kind: 'Deployment', name: 'shop'};
  const autoscaler = (behavior) => {
    const spec = {scaleTargetRef, maxReplicas: 3, behavior};
    return manifest('shop', objectIn(s, 'autoscaling/v2', 'HorizontalPodAutoscaler', {spec})('shop'));
  };
  await s.applyOnly(autoscaler({scaleDown: {stabilizationWindowSeconds: 600}}));
  await s.applyOnly(autoscaler({}));
  await s.apply(autoscaler());
  s.t.is((await s.kube.get('HorizontalPodAutoscaler', 'shop')).spec.behavior, undefined);
});
