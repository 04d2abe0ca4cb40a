import {setTimeout as sleep} from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import {Slots} from '../../provider/support/async.ts';
import {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {WaitingRoom} from './waiting-room.ts';

const SLOTS = 3;
const {signal} = new AbortController();

/** Applies objects in their order, as Terraform would with three slots. Gives up on a need after `rounds` looks. */
async function apply(objects, rounds = 500) {
  const [room, slots, diagnostics] = [new WaitingRoom(SLOTS, 0), new Slots(SLOTS), new Diagnostics()];
  const made = new Set();
  const visit = ({name, needs, fails, mayLeave = true}) =>
    room.visit({
      diagnostics,
      early: mayLeave && {
        answer: () => 'early',
        outcome: (error) => (error ? [{severity: 'error', summary: error.message}] : []),
      },
      async work(seat) {
        for (let round = 0; needs && !made.has(needs); round++) {
          if (round === rounds) throw new Error(name);
          seat.block(true);
          await sleep(1);
        }
        seat.block(false);
        if (fails) throw new Error(name);
        made.add(name);
        return 'done';
      },
    });
  const answers = await Promise.all(
    objects.map((object) => slots.run(signal, () => visit(object)).catch(() => 'failed')),
  );
  const failed = objects.filter((_, i) => answers[i] === 'failed').map(({name}) => name);
  return {
    answers,
    made: [...made].sort(),
    reported: [...failed, ...diagnostics.all.map(({summary}) => summary)].sort(),
  };
}

const waiting = (count, more = {}) => Array.from({length: count}, (_, i) => ({name: `w${i}`, needs: 'ns', ...more}));

test('in any order, an apply ends with each object made or its failure reported once', async (t) => {
  const object = fc.record({needs: fc.constantFrom('ns', 'crd', undefined), fails: fc.boolean()});
  const bundle = fc.array(object, {maxLength: 12}).chain((rest) => {
    const all = [{name: 'ns'}, {name: 'crd'}, ...rest.map((item, i) => ({...item, name: `o${i}`}))];
    return fc.shuffledSubarray(all, {minLength: all.length});
  });
  const namesOf = (objects) => objects.map(({name}) => name).sort();
  const property = fc.asyncProperty(bundle, async (objects) => {
    const {made, reported} = await apply(objects);
    t.deepEqual(made, namesOf(objects.filter(({fails}) => !fails)));
    t.deepEqual(reported, namesOf(objects.filter(({fails}) => fails)));
  });
  await fc.assert(property, {seed: 4, numRuns: 100});
});

test('nothing is answered early while a slot is free', async (t) => {
  t.deepEqual((await apply([...waiting(SLOTS - 1), {name: 'ns'}])).answers, ['done', 'done', 'done']);
  t.deepEqual((await apply([...waiting(SLOTS), {name: 'ns'}])).answers, ['done', 'done', 'early', 'done']);
});

test('a prerequisite that never comes fails every object that needs it', async (t) => {
  t.like(await apply(waiting(6), 5), {made: [], reported: ['w0', 'w1', 'w2', 'w3', 'w4', 'w5']});
});

test('a call that may not be answered early keeps its slot', async (t) => {
  const {answers} = await apply([...waiting(SLOTS, {mayLeave: false}), {name: 'ns'}], 5);
  t.false(answers.includes('early'));
  t.is(answers[0], 'failed');
});
