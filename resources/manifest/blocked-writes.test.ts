import {setTimeout as sleep} from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import {Semaphore} from '../../provider/support/async.ts';
import {Diagnostics, Problem} from '../../provider/terraform/diagnostics.ts';
import {BlockedWrites} from './blocked-writes.ts';

const SLOTS = 3;
const {signal} = new AbortController();
const refOf = (name, kind = 'ConfigMap') => ({api: {apiVersion: 'v1', kind}, name});

/**
 * Applies steps in their order, as Terraform would with three slots. A step creates an object, which gives up on what it
 * `needs` after `rounds` looks, or `uses` one, or `deletes` one of that kind.
 */
async function apply(steps, rounds = 2000) {
  const [writes, slots, diagnostics] = [new BlockedWrites(SLOTS, 0), new Semaphore(SLOTS), new Diagnostics()];
  const made = new Set();
  const create = ({name, kind, needs, fails, mayLeave = true}) =>
    writes.run({
      ref: refOf(name, kind),
      diagnostics,
      said: new Diagnostics(),
      earlyAnswer: mayLeave && (() => 'early'),
      async work(progress) {
        await sleep(0);
        for (let round = 0; needs && !made.has(needs); round++) {
          if (round === rounds) throw new Problem(name, '');
          await progress.pause(1, signal);
        }
        progress.resume();
        if (fails) throw new Problem(name, '');
        made.add(name);
        return 'done';
      },
    });
  async function run(step) {
    if (step.uses)
      return writes.beforeUse(refOf(step.uses), signal).then(() => (made.has(step.uses) ? 'done' : 'too soon'));
    if (step.deletes)
      return writes
        .beforeDelete({...refOf(step.name, step.deletes), deposed: true}, signal)
        .then(() => [...made].sort().join());
    return create(step);
  }
  const answers = await Promise.all(steps.map((step) => slots.run(signal, () => run(step)).catch(() => 'failed')));
  const failed = steps.filter((_, i) => answers[i] === 'failed').map(({name}) => name);
  const said = (wanted) => diagnostics.all.filter(({severity}) => severity === wanted);
  return {
    answers,
    made: [...made].sort(),
    failed,
    reported: [...failed, ...said('error').map(({summary}) => summary)].sort(),
    warnings: said('warning'),
  };
}

const waiting = (count, more = {}) => Array.from({length: count}, (_, i) => ({name: `w${i}`, needs: 'ns', ...more}));

test('in any order, each object is made or reported once, and no call that fails has made its own', async (t) => {
  const object = fc.record({needs: fc.constantFrom('ns', 'crd', undefined), fails: fc.boolean()});
  const bundle = fc.array(object, {maxLength: 12}).chain((rest) => {
    const all = [{name: 'ns'}, {name: 'crd'}, ...rest.map((item, i) => ({...item, name: `o${i}`}))];
    return fc.shuffledSubarray(all, {minLength: all.length});
  });
  const property = fc.asyncProperty(bundle, async (objects) => {
    const {made, reported} = await apply(objects);
    t.deepEqual([...made, ...reported].sort(), objects.map(({name}) => name).sort());
    if (!objects.some(({fails}) => fails)) t.deepEqual(reported, []);
  });
  await fc.assert(property, {seed: 4, numRuns: 100});
});

test('nothing is answered early while a slot is free, and a run that needs it warns once', async (t) => {
  t.like(await apply([...waiting(SLOTS - 1), {name: 'ns'}]), {
    answers: ['done', 'done', 'done'],
    warnings: {length: 0},
  });
  const {answers, warnings} = await apply([...waiting(SLOTS + 2), {name: 'ns'}]);
  t.is(answers.filter((answer) => answer === 'early').length, 3);
  t.is(warnings.length, 1);
  t.regex(warnings[0].detail, /kubernetes_bundle/);
});

test('a prerequisite that never comes fails every object that needs it', async (t) => {
  t.like(await apply(waiting(6), 5), {made: [], reported: ['w0', 'w1', 'w2', 'w3', 'w4', 'w5']});
});

test('a call that may not be answered early keeps its slot', async (t) => {
  const {answers} = await apply([...waiting(SLOTS, {mayLeave: false}), {name: 'ns'}], 5);
  t.false(answers.includes('early'));
  t.is(answers[0], 'failed');
});

test('the call that holds its write back is not one that the others may need', async (t) => {
  const pod = {name: 'pod', kind: 'Pod', needs: 'account'};
  const {made} = await apply([
    {name: 'account', kind: 'ServiceAccount', needs: 'ns'},
    ...waiting(1),
    pod,
    {name: 'ns'},
  ]);
  t.deepEqual(made, ['account', 'ns', 'pod', 'w0']);
});

test('a call that names an unfinished object waits for it, and fails if it was not made', async (t) => {
  const steps = (more) => [...waiting(SLOTS, more), {name: 'user', uses: 'w2'}, {name: 'ns'}];
  t.like(await apply(steps()), {answers: {2: 'early', 3: 'done'}, reported: []});
  t.like(await apply(steps({fails: true})), {answers: {2: 'early', 3: 'failed'}});
});

test('a delete waits for every unfinished create, and fails if one was not made', async (t) => {
  const steps = (more) => [...waiting(SLOTS, more), {name: 'old', deletes: 'ConfigMap'}, {name: 'ns'}];
  t.regex((await apply(steps())).answers[3], /w1,w2/);
  t.is((await apply(steps({fails: true}))).answers[3], 'failed');
});

test('deletes of other objects do not keep a prerequisite from its slot', async (t) => {
  const deletes = ['a', 'b', 'c'].map((name) => ({name, deletes: 'Service'}));
  t.like(await apply([...waiting(SLOTS), ...deletes, {name: 'ns'}]), {made: ['ns', 'w0', 'w1', 'w2'], reported: []});
});
