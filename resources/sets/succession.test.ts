import test from 'ava';
import {MemoryCluster} from '../../provider/engine/bundle/memory-cluster.test-support.ts';
import {handedOverState, occasionOfDelete, successorMark} from './succession.ts';

const session = (cluster) => new MemoryCluster().session({cluster});

// What the delete of a finished set does, and that of an unfinished one.
for (const [title, mark, occasions] of [
  ['no successor', undefined, ['destroy', 'destroy']],
  ['other private data', Buffer.from('{"other": ""}'), ['destroy', 'destroy']],
  ['a successor of the same name', successorMark('shop', session()), ['unwarned', 'handed over']],
  ['a successor of another name', successorMark('store', session()), ['unwarned', 'unwarned']],
  ['a successor in another cluster', successorMark('shop', session('eu')), ['destroy', 'unwarned']],
])
  test(`a delete with ${title}`, (t) => {
    for (const [i, isUnfinished] of [false, true].entries()) {
      const [now, state] = [session(), {}];
      t.is(occasionOfDelete({title: 'shop', state, mark, isUnfinished}, now), occasions[i]);
      t.is(handedOverState('shop', now) === state, occasions[i] === 'handed over');
      t.is(now.diagnostics.all.length, Number(occasions[i] === 'handed over'), 'leaving state is warned of');
    }
  });
