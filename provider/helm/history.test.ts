import test from 'ava';
import {inEffect, lastDeployed, ownerIn, ownerLabels} from './history.ts';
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

test('a rollback by helm does not bring an earlier owner back', (t) => {
  const labels = [ownerLabels('old', 1), ownerLabels('new', 2), ownerLabels('old', 1)];
  t.is(ownerIn(historyOf('superseded superseded deployed').map((it, i) => ({...it, labels: labels[i]!}))), 'new');
});
