import test from 'ava';
import {issuance} from './signing.ts';

const request = (conditions, certificate) => ({
  spec: {signerName: 'example.com/ca'},
  status: {conditions, certificate},
});

test('a request is done only with its certificate, and a refusal ends the wait', (t) => {
  const approved = {type: 'Approved'};
  t.deepEqual(issuance(request([approved], btoa('PEM'))), {ready: true});
  t.deepEqual(issuance(request([approved])), {
    ready: false,
    reason: 'it is approved, but example.com/ca has not signed it',
  });
  t.deepEqual(issuance(request([approved, {type: 'Failed', reason: 'BadUsage'}])), {
    ready: false,
    failed: true,
    reason: 'The signer refused it (BadUsage)',
  });
});
