import test from 'ava';
import {DEFINITIONS} from '../../objects/built-in.ts';
import {withTimeLimit} from '../session/time-limit.ts';
import {MemoryCluster} from './memory-cluster.test-support.ts';
import {waitUntilAllGone} from './waits.ts';

test("the timeout of a release's delete names the CRD that is stuck, and not one that has gone", async (t) => {
  const [gone, stuck] = ['queues.example.com', 'topics.example.com'].map((name) => ({
    ref: {api: DEFINITIONS, name},
    live: {apiVersion: DEFINITIONS.apiVersion, kind: DEFINITIONS.kind, metadata: {name, uid: name}},
  }));
  const client = {
    get: async ({name}) => (name === stuck.ref.name ? stuck.live : undefined),
    list: async function* () {},
  };
  const owner = {title: 'release', marks: {labels: {}, annotations: {}}};
  const {summary, detail} = await t.throwsAsync(
    withTimeLimit(1500, {...new MemoryCluster().session(), client}, (session) =>
      waitUntilAllGone([gone, stuck], owner, session),
    ),
  );
  t.regex(summary, /topics\.example\.com.* was not gone/);
  t.notRegex(summary + detail, /queues/);
});
