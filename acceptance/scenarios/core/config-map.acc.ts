import {scenario} from '../../harness/index.ts';

const settings = (s, body, type = 'kubernetes_config_map_v1') =>
  `resource "${type}" "settings" {\n${s.meta('settings')}\n${body}\n}`;

scenario('a ConfigMap is created, updated, imported and destroyed', {everyLaunch: true}, async (s) => {
  await s.apply(settings(s, 'data = { mode = "slow", gone = "soon" }'));
  await s.apply(settings(s, 'data = { mode = "fast", __proto__ = "kept" }\nbinary_data = { blob = "/w==" }'));
  const {data, binaryData} = await s.kube.get('ConfigMap', 'settings');
  s.t.deepEqual(Object.entries(data), [
    ['__proto__', 'kept'],
    ['mode', 'fast'],
  ]);
  s.t.deepEqual(binaryData, {blob: '/w=='});
  await s.reimport();
});
