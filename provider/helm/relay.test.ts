import test from 'ava';
import {ApiError} from '../kube/index.ts';
import {withRelay} from './relay.ts';

const [BUILT_IN, GROUP, LOOKUP] = ['/apis/apps/v1', '/apis/example.com/v1', '/api/v1/namespaces/a/secrets/b'];

for (const [path, status, outcome] of [
  [GROUP, 404, 'absent'],
  [GROUP, 503, 'closed'],
  [GROUP, 403, 'closed'],
  [GROUP, 429, 'fails'],
  [GROUP, 500, 'fails'],
  [BUILT_IN, 503, 'fails'],
  [LOOKUP, 404, 'missed'],
  [LOOKUP, 429, 'fails'],
  [LOOKUP, 500, 'fails'],
])
  test(`a ${status} for ${path} ${outcome === 'fails' ? 'fails the render' : `counts as ${outcome}`}`, async (t) => {
    const client = {getJson: () => Promise.reject(new ApiError('no', {status}))};
    const found = await withRelay({client}, {coming: []}, async ({server, missed, closed}) => {
      t.is((await fetch(server + path)).status, status);
      if (missed.size) return 'missed';
      return closed.size ? 'closed' : 'absent';
    }).catch((error) => (error instanceof ApiError ? 'fails' : Promise.reject(error)));
    t.is(found, outcome);
  });
