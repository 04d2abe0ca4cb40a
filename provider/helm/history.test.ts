import test from 'ava';
import {inEffect, lastDeployed, OWNER_LABEL, ownerIn} from './history.ts';
import type {Revision} from './record.ts';

const historyOf = (statuses: string): Revision[] =>
  statuses.split(' ').map((status, i) => ({number: i + 1, status, labels: {}}));

const histories: [statuses: string, deployed: number | undefined, effective: number[]][] = [
  ['pending-install', undefined, [1]],
  ['failed failed', undefined, [1, 2]],
  ['superseded deployed', 2, [2]],
  ['superseded deployed failed pending-upgrade', 2, [2, 3, 4]],
  ['deployed superseded failed', 1, [1, 2, 3]],
  ['superseded uninstalled', undefined, []],
  ['superseded uninstalled failed', undefined, [3]],
  ['uninstalling', 1, [1]],
];
for (const [statuses, deployed, effective] of histories) {
  test(`a history of ${statuses}`, (t) => {
    t.is(lastDeployed(historyOf(statuses))?.number, deployed);
    t.deepEqual(
      inEffect(historyOf(statuses)).map(({number}) => number),
      effective,
    );
  });
}

test('a revision without an owner keeps that of the one before', (t) => {
  const [first, second] = historyOf('superseded deployed');
  t.is(ownerIn([{...first!, labels: {[OWNER_LABEL]: 'a'}}, second!]), 'a');
});
