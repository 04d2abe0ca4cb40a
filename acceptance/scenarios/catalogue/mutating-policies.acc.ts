// Kubernetes 1.34 has mutating policies as a gated beta with the fields of 1.36. A proxy serves that beta as v1.
import {once} from 'node:events';
import {createServer} from 'node:http';
import {request} from 'node:https';
import {text} from 'node:stream/consumers';
import test from 'ava';
import {eventually, scenario} from '../../harness/index.ts';
import {startServer} from '../../model/control-plane.ts';
import {example, minor} from './examples.ts';

const [STABLE, BETA] = ['admissionregistration.k8s.io/v1', 'admissionregistration.k8s.io/v1beta1'];
const respelled = (json, from, to) => json.replaceAll(`"${from}"`, `"${to}"`);

async function serveAsStable(t, {server, ca, token}) {
  const proxy = createServer(async (incoming, outgoing) => {
    const body = respelled(await text(incoming), STABLE, BETA);
    // Without a length, the server reads the body of a DELETE as the next request.
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': incoming.headers['content-type'] ?? '',
      'content-length': Buffer.byteLength(body),
    };
    const url = server + incoming.url.replace(STABLE, BETA);
    const upstream = request(url, {method: incoming.method, headers, ca}, (answer) => {
      outgoing.writeHead(answer.statusCode, {'content-type': 'application/json'});
      answer.on('data', (chunk) => outgoing.write(respelled(String(chunk), BETA, STABLE)));
      answer.on('close', () => outgoing.end()).on('error', () => outgoing.destroy());
    });
    upstream.on('error', () => outgoing.destroy()).end(body);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}`;
}

const onBeta = (title, body) => (minor === 34 ? scenario(title, {simulated: true}, body) : test.skip(title, body));

onBeta('a mutating policy and its binding take effect, are edited and imported', async (s) => {
  const {server, stop} = await startServer({
    'feature-gates': 'MutatingAdmissionPolicy=true',
    'runtime-config': `${BETA}=true`,
  });
  s.t.teardown(stop);
  s.tf.provider(`host = "${await serveAsStable(s.t, server.connection)}"`);
  await server.api.create('/api/v1/namespaces', {metadata: {name: 'front', labels: {tier: 'front'}}});
  const labelled = (team) =>
    eventually(`the label ${team}`, async () => {
      const made = await server.api.create('/api/v1/namespaces/front/configmaps?dryRun=All', {metadata: {name: 'a'}});
      return made.metadata.labels?.team === team;
    });

  const config = example(s, 'mutating_admission_policy_v1') + example(s, 'mutating_admission_policy_binding_v1');
  await s.apply(config);
  await labelled('sales');

  const operations = `[JSONPatch{op: 'add', path: '/metadata/labels', value: {'team': variables.team}}]`;
  const {actions} = await s.apply(
    config
      .replace(
        /mutations \{[^]*?\n {4}\}/,
        () => `variables {\nname = "team"\nexpression = "'support'"\n}
        mutations {\npatch_type = "JSONPatch"\njson_patch { expression = "${operations}" }\n}`,
      )
      .replace('match_resources {', '$&\nmatch_policy = "Exact"'),
  );
  s.t.deepEqual(Object.values(actions), ['update', 'update']);
  await labelled('support');

  await s.reimport();
  await s.destroy();
  for (const plural of ['mutatingadmissionpolicies', 'mutatingadmissionpolicybindings'])
    s.t.deepEqual((await server.api.get(`/apis/${BETA}/${plural}`)).items, []);
});
