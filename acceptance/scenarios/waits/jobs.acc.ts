import {eventually, scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {objectIn, podTemplate} from '../objects.ts';
import {FORMS, namedIn, twinNames, twins} from '../twins.ts';

const LIMIT = 'timeouts {\ncreate = "60s"\n}';
const WAITS = {typed: `wait_for_completion = true\n${LIMIT}`, manifest: `wait {\nrollout = true\n}\n${LIMIT}`};

const job = (s, image, spec = {}) =>
  objectIn(s, 'batch/v1', 'Job', {
    spec: {backoffLimit: 0, template: podTemplate('task', {restartPolicy: 'Never'}, image), ...spec},
  });

scenario('a Job is waited for until it ends, also if it is removed the moment after', {simulated: true}, async (s) => {
  const fleeting = {ttlSecondsAfterFinished: 0};
  const config =
    twins('kept', job(s, 'slow-2:1'), WAITS) +
    twins('fleeting', job(s, 'app:1', fleeting), WAITS) +
    twins('broken', job(s, 'fail:1'), WAITS) +
    twins('lost', job(s, 'fail:1', fleeting), WAITS) +
    twins('cancelled', job(s, 'slow-600:1', fleeting), WAITS);
  const cancel = async (name) => {
    await eventually(`${name} to start`, async () => (await s.kube.find('Job', name))?.status.active);
    await s.kube.delete('Job', name);
  };
  const [{errors}] = await Promise.all([s.try('apply', config), ...twinNames('cancelled').map(cancel)]);

  s.t.deepEqual(namedIn(errors, /./), twinNames('broken', 'cancelled', 'lost'));
  s.t.deepEqual(namedIn(errors, /failed: BackoffLimitExceeded/), twinNames('broken', 'lost'));
  s.t.deepEqual(namedIn(errors, /BackoffLimitExceeded.*BackoffLimitExceeded/s), []);
  s.t.deepEqual(namedIn(errors, /was deleted before/), twinNames('cancelled'));
  for (const form of FORMS) s.t.is((await s.kube.get('Job', `${form}-kept`)).status.succeeded, 1);
});

scenario('a Job or Pod that has ended otherwise than is waited for ends the wait', {simulated: true}, async (s) => {
  const until = (wait) => `wait {\n${wait}\n}\n${LIMIT}`;
  const FAILED = until('condition {\ntype = "Failed"\n}');
  const pod = objectIn(s, 'v1', 'Pod', {spec: podTemplate('task', {restartPolicy: 'Never'}, 'fail:1').spec});
  const {errors} = await s.try(
    'apply',
    manifest('pod', pod('pod'), until('fields = { "status.phase" = "Succeeded" }')) +
      manifest('expected', job(s, 'fail:1')('expected'), FAILED) +
      manifest('unexpected', job(s, 'app:1')('unexpected'), FAILED) +
      manifest('miscounted', job(s, 'app:1')('miscounted'), until('fields = { "status.succeeded" = "^2$" }')),
  );
  const about = (name) => errors.find((text) => text.includes(`/${name}"`)) ?? '';
  s.t.is(about('expected'), '');
  s.t.regex(about('pod'), /failed: .*exit code 1/s);
  s.t.regex(about('unexpected'), /failed: It has run to its end.*no condition Failed/);
  s.t.regex(about('miscounted'), /failed: It has run to its end.*status.succeeded is "1"/);
});
