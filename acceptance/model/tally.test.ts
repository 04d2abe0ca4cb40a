import test from 'ava';
import {Tally} from './tally.ts';

for (const [sequences, lingered, unjudged, isPast] of [
  [100, 0, 0, false],
  [100, 3, 2, false],
  [100, 3, 3, true],
  [100, 6, 0, true],
  [100, 0, 6, true],
  [4, 2, 0, false],
  [4, 3, 0, true],
] as const)
  test(`of ${sequences} sequences, ${lingered} lingered and ${unjudged} unjudged are ${isPast ? 'past' : 'within'} the bound`, (t) => {
    const tally = new Tally();
    tally.builtInSequences = sequences;
    tally.cutShort.set('lingered', lingered).set('unjudged', unjudged);
    t.is(tally.excess() !== undefined, isPast);
    t.true(String(tally).includes(`lingered ${lingered}; unjudged ${unjudged}`));
  });
