import test from 'ava';
import {json, serve} from '../../kube/testing/server.ts';
import {SECRETS} from '../../objects/built-in.ts';
import {standaloneSession} from '../session/session.ts';
import {sharedList} from './shared-lists.ts';

const filter = {namespace: 'a', labelSelector: 'a=b'};
const ref = {api: SECRETS, namespace: 'a', name: 'b'};

for (const [between, work, lists] of [
  ['nothing', async () => {}, 1],
  ['a dry run', (session) => session.client.mergePatch(ref, {}, {...session, dryRun: true}), 1],
  ['a write', (session) => session.client.mergePatch(ref, {}, session), 2],
  ['a list of another namespace', (session) => sharedList(SECRETS, {...filter, namespace: 'c'}, session), 2],
])
  test(`two reads with ${between} between them take ${lists} lists`, async (t) => {
    const {client, seen} = await serve(t, [json({metadata: {}, items: []})]);
    const session = standaloneSession(client);
    await sharedList(SECRETS, filter, session);
    await work(session);
    await sharedList(SECRETS, filter, session);
    t.is(seen.filter(({method}) => method === 'GET').length, lists);
  });
