import test from 'ava';
import {readinessCheck} from './waits.ts';

const verdict = (wait, status, options = {}) =>
  readinessCheck({}, wait, options)({metadata: {generation: 2}, status}).reason ?? 'ready';

test('a field must be there and match', (t) => {
  const status = {ports: [{number: 80}], 'a.b': 'x'};
  t.is(verdict({fields: {'status.ports[0].number': '^80$', 'status["a.b"]': '*'}}, status), 'ready');
  t.is(verdict({fields: {'status.ports.1': '*'}}, status), 'status.ports.1 is not set');
  t.regex(verdict({fields: {'status["a.b"]': '^y'}}, status), /is "x", which does not match/);
  t.notRegex(verdict({fields: {'status["a.b"]': '^y'}}, status, {sensitivePaths: [['status']]}), /"x"/);
});

test('a condition must have its status for this generation', (t) => {
  const ready = (condition) => verdict({conditions: [{type: 'Ready'}]}, {conditions: [{type: 'Ready', ...condition}]});
  t.is(ready({status: 'True'}), 'ready');
  t.regex(ready({status: 'True', observedGeneration: 1}), /before the change/);
  t.regex(ready({status: 'False', reason: 'NoIssuer'}), /is False, not True \(NoIssuer\)/);
});
