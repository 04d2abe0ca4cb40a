import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {installQueues, queue, reportStatus} from '../queues.ts';

const SIZE = {size: {type: 'integer'}};
const READY = 'condition {\ntype = "Ready"\n}';
const ready = (status, observedGeneration) => ({type: 'Ready', status, observedGeneration});
const stalled = (reason, observedGeneration) => ({type: 'Stalled', status: 'True', reason, observedGeneration});

const configOf = (s, waits, size, limit = '') =>
  Object.entries(waits)
    .map(([name, wait]) => manifest(name, queue(s, {size})(name), `${wait && `wait {\n${wait}\n}`}\n${limit}`))
    .join('');

/** Makes each queue, with the status that its operator gave to the first generation. */
async function settle(s, statuses) {
  await installQueues(s, SIZE);
  await s.applyOnly(configOf(s, Object.fromEntries(Object.keys(statuses).map((name) => [name, ''])), 1));
  for (const [name, status] of Object.entries(statuses)) await reportStatus(s, name, 1, status);
}

scenario('a status from before the write, or half of what is asked, does not end a wait', async (s) => {
  const both = `${READY}\nfields = { "status.phase" = "^Serving$" }`;
  const cases = {
    rollout: ['rollout = true', {conditions: [ready('True', 1)]}, /has not seen the change/],
    field: ['fields = { "status.phase" = "*" }', {observedGeneration: 1, phase: 'Serving'}, /has not seen the change/],
    nested: [
      'fields = { "status.brokers[0].conditions[0].status" = "True" }',
      {brokers: [{conditions: [ready('True', 1)]}]},
      /from before the change/,
    ],
    failure: ['rollout = true', {conditions: [stalled('NoBroker', 1)]}, /has not seen the change/],
    'only-condition': [both, {phase: 'Draining', conditions: [ready('True')]}, /status.phase is "Draining"/],
    'only-field': [both, {phase: 'Serving', conditions: [ready('False')]}, /Ready is False/],
  };
  const column = (i) => Object.fromEntries(Object.entries(cases).map(([name, row]) => [name, row[i]]));
  await settle(s, column(1));

  const {errors} = await s.try('apply', configOf(s, column(0), 2, 'timeouts {\nupdate = "5s"\n}'));
  for (const [name, pattern] of Object.entries(column(2)))
    s.t.regex(errors.find((text) => text.includes(`/${name}" was not ready within 5s`)) ?? `${name} passed`, pattern);
});

scenario("the operator's answer to the write ends a wait, for better or worse", async (s) => {
  const waits = {
    recovers: 'rollout = true',
    both: `${READY}\nfields = { "status.phase" = "^Serving$" }`,
    stalls: READY,
  };
  await settle(s, {
    recovers: {observedGeneration: 1, conditions: [stalled('NoBroker')]},
    both: {phase: 'Serving', conditions: [ready('True', 1)]},
    stalls: {conditions: [ready('True', 1)]},
  });

  const [{errors}] = await Promise.all([
    s.try('apply', configOf(s, waits, 2)),
    reportStatus(s, 'recovers', 2, {observedGeneration: 2, conditions: [stalled('NoBroker')]}).then(() =>
      reportStatus(s, 'recovers', 2, {observedGeneration: 2, conditions: [ready('True')]}),
    ),
    reportStatus(s, 'both', 2, {phase: 'Serving', conditions: [ready('True', 2)]}),
    reportStatus(s, 'stalls', 2, {conditions: [ready('False', 2), stalled('TooLarge', 2)]}),
  ]);
  s.t.is(errors.length, 1, errors.join('\n'));
  s.t.regex(errors[0], /stalls" failed: It is stalled \(TooLarge\)/);
  s.t.deepEqual(await s.plan(), {'kubernetes_manifest.stalls': 'update'});
});
