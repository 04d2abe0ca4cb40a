import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {deployment, podTemplate} from '../objects.ts';

const FORCE = 'field_manager {\nforce_conflicts = true\n}';
const template = (container, pod = {}) =>
  podTemplate('shop', {containers: [{name: 'app', image: 'app:1', ...container}], ...pod});

scenario("an autoscaler's count stays until the manifest's own replicas change", async (s) => {
  // The second goes by merge patch, for its repeated variable.
  const env = {applied: undefined, merged: ['a', 'b'].map((value) => ({name: 'ZONE', value}))};
  const names = Object.keys(env);
  const config = (replicas, image, more) =>
    names
      .map((name) => {
        const spec = {replicas, paused: true, template: template({image, env: env[name]})};
        return manifest(name, deployment(s, spec)(name), more);
      })
      .join('');
  const live = async () =>
    (await s.kube.list('Deployment')).map(({spec}) => `${spec.replicas} of ${spec.template.spec.containers[0].image}`);

  await s.applyOnly(config(2, 'app:1'));
  for (const name of names) {
    const scale = {apiVersion: 'autoscaling/v1', kind: 'Scale', metadata: {name}, spec: {replicas: 6}};
    const options = {...s.kube.options, fieldManager: 'kube-controller-manager', subresource: 'scale'};
    await s.kube.client.replace(await s.kube.ref('Deployment', name), scale, options);
  }
  await s.apply(config(2, 'app:2'));
  s.t.deepEqual(await live(), ['6 of app:2', '6 of app:2']);

  const {errors} = await s.try('apply', config(3, 'app:2'));
  s.t.deepEqual(
    errors.map((text) => /spec\.replicas is owned by "kube-controller-manager"/.test(text) || text),
    [true, true],
  );
  await s.apply(config(3, 'app:2', FORCE));
  s.t.deepEqual(await live(), ['3 of app:2', '3 of app:2']);
});

scenario('force clears the arm of a union that another manager has put in place of ours', async (s) => {
  const ours = {
    volume: template({}, {volumes: [{name: 'cache', emptyDir: {medium: 'Memory'}}]}),
    probe: template({livenessProbe: {tcpSocket: {port: 8080}}}),
  };
  const config = Object.entries(ours)
    .map(([name, pod]) => manifest(name, deployment(s, {template: pod})(name), FORCE))
    .join('');
  await s.applyOnly(config);
  await s.kube.edit('Deployment', 'volume', ({spec}) => {
    spec.template.spec.volumes = [{name: 'cache', configMap: {name: 'warm'}}];
  });
  await s.kube.edit('Deployment', 'probe', ({spec}) => {
    spec.template.spec.containers[0].livenessProbe = {exec: {command: ['true']}};
  });

  await s.apply();
  const pod = async (name) => (await s.kube.get('Deployment', name)).spec.template.spec;
  s.t.deepEqual((await pod('volume')).volumes, ours.volume.spec.volumes);
  s.t.like((await pod('probe')).containers[0].livenessProbe, {tcpSocket: {port: 8080}, exec: undefined});
});
