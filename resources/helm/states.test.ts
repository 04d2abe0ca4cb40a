import test from 'ava';
import {MemoryCluster} from '../../provider/engine/bundle/memory-cluster.test-support.ts';
import {encodeRecord, newRecord} from '../../provider/engine/bundle/record.ts';
import {createRevision, historyOf} from '../../provider/helm/record.ts';
import {isAnothers} from './state.ts';
import {ACTIONS, releaseStateOf} from './states.ts';

const ago = (seconds) => new Date(Date.now() - seconds * 1000);
const revision = (status, more = {}) => ({number: 1, status, labels: {}, ...more});
const ours = (seconds) => revision('pending-upgrade', {renewed: `${ago(seconds).toISOString()} run`});
const helms = (seconds) => revision('pending-upgrade', {labels: {modifiedAt: String(ago(seconds) / 1000)}});
const deployed = revision('deployed');

const ROWS = [
  ['someone has installed it anew', [deployed], {isAnothers: true}, "another's", 'refuse'],
  ['it has no record', [], {}, 'absent', 'revise'],
  ['it was uninstalled with its history kept', [revision('uninstalled')], {}, 'absent', 'revise'],
  ['our run is alive', [deployed, ours(3)], {}, 'locked', 'retry'],
  ["our run's time is too young to tell from a slow clock", [deployed, ours(60)], {}, 'locked', 'retry'],
  ['our run died long ago', [deployed, ours(600)], {}, 'abandoned', 'retry'],
  ['helm is within the timeout', [deployed, helms(200)], {}, 'locked', 'retry'],
  ['helm is past a short timeout only', [deployed, helms(60)], {timeoutMs: 10_000}, 'locked', 'retry'],
  ['helm is past the timeout', [deployed, helms(400)], {}, 'abandoned', 'retry'],
  ['helm is past its default, with no timeout', [helms(400)], {timeoutMs: Infinity}, 'abandoned', 'retry'],
  ['the last upgrade failed', [deployed, revision('failed')], {}, 'failed', 'retry'],
  ['an uninstall was cut short', [revision('uninstalling')], {}, 'failed', 'retry'],
  ['helm made the last revision', [deployed], {progress: {foreign: true, drifted: true}}, 'revised by helm', 'compare'],
  ['its values have changed', [deployed], {isUnchanged: false, progress: {drifted: true}}, 'out of date', 'compare'],
  ['an object was edited', [deployed], {progress: {drifted: true}}, 'drifted', 'repair'],
  ['nothing has changed', [deployed], {}, 'in sync', 'repair'],
];

for (const [title, history, more, state, action] of ROWS)
  test(`a release is ${state} where ${title}`, (t) => {
    const found = releaseStateOf({
      history,
      progress: {},
      isAnothers: false,
      isUnchanged: true,
      timeoutMs: 300_000,
      ...more,
    });
    t.deepEqual([found, ACTIONS[found]], [state, action]);
  });

test('every state has a row', (t) => {
  t.deepEqual([...new Set(ROWS.map((row) => row[3]))].sort(), Object.keys(ACTIONS).sort());
});

const [INSTALLED, LATER] = ['2026-01-01T00:00:00Z', '2026-02-01T00:00:00Z'];

for (const [title, revisions, expected] of [
  ['helm has upgraded it', [[2, INSTALLED]], false],
  ['helm has installed it anew', [[1, LATER]], true],
  ['helm has installed it anew within the same second', [[1, INSTALLED]], true],
  ['helm has installed it anew, and dropped that revision since', [[5, LATER]], true],
  ['another state has taken it', [[2, INSTALLED, 'them.2']], true],
  ['it was restored from a backup', [[1, INSTALLED, 'us.1']], false],
  ['it is gone', [], false],
])
  test(`a release is ${expected ? "another's" : 'still ours'} once ${title}`, async (t) => {
    const [id, session] = [{name: 'shop', namespace: 'shop'}, new MemoryCluster().session()];
    for (const [version, first, owner] of revisions) {
      const release = {...id, version, chart: {}, info: {status: 'deployed', first_deployed: first}};
      await createRevision(release, {labels: owner ? {'bowline/owner': owner} : {}}, session);
    }
    const seen = {number: 1, uid: 'ours', status: 'deployed'};
    const tracking = encodeRecord(newRecord(), {owner: 'us', seen, sensitive: [], definitions: []});
    const state = {...id, tracking, metadata: {first_deployed: Date.parse(INSTALLED) / 1000}};
    t.is(await isAnothers(state, await historyOf(id, session), session), expected);
  });
