import type {Fleet} from '../../provider/config/fleet.ts';
import {blocks, int, itemsOf, looseShape, rules, string, type Report, type State} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {refuseRepeats} from '../shared/repeats.ts';
import {apportion, capacityOf, sum, type WeightedShare} from './apportion.ts';
import {fleetReader, result} from './fleet-reader.ts';
import {selectClusters, selectionFields} from './selection.ts';

const EVERY_OTHER = '*';
const LISTED = 10;
const count = (doc: string) => int(doc, rules.between(0, 2 ** 31 - 1)).sendsZero();

function checkBounds({min_replicas: min, max_replicas: max}: State, report: Report): void {
  if (typeof min !== 'number' || typeof max !== 'number' || min <= max) return;
  report.error('Contradictory bounds', `min_replicas (${min}) is above max_replicas (${max}).`, ['min_replicas']);
}

const preference = looseShape(
  {
    cluster: string('The name of a cluster, or `*` for each one that has no preference of its own.').required(),
    weight: count('Its part of what is left after the minimums. Defaults to 1. With 0 it gets its minimum only.'),
    minReplicas: count('What it gets before weights count.'),
    maxReplicas: count('What it never exceeds.'),
  },
  {check: checkBounds},
);

function sharesOf(fleet: Fleet, names: readonly string[], preferences: readonly State[]): WeightedShare[] {
  const unknown = preferences.flatMap(({cluster}, i) => {
    if (cluster === EVERY_OTHER || !fleet.lacks(String(cluster))) return [];
    const detail = `No cluster is named "${cluster}". ${fleet.listedNames}`;
    return new Problem('Unknown cluster', detail, ['preference', i, 'cluster']);
  });
  if (unknown.length) throw new AggregateError(unknown);
  const byName = new Map(preferences.map((item) => [item.cluster, item]));
  return names.map((name) => {
    const {weight, min_replicas: min, max_replicas: max} = byName.get(name) ?? byName.get(EVERY_OTHER) ?? {};
    return {name, weight: Number(weight ?? 1), min: Number(min ?? 0), max: Number(max ?? Infinity)};
  });
}

function refuseImpossible(total: number, shares: readonly WeightedShare[]): void {
  const itemised = (amount: (share: WeightedShare) => number, among: readonly WeightedShare[]) => {
    const items = among.slice(0, LISTED).map((share) => `${share.name} ${amount(share)}`);
    return `${sum(among.map(amount))} (${items.join(', ')}${among.length > LISTED ? ' and more' : ''})`;
  };
  const guaranteed = shares.filter(({min}) => min);
  if (sum(guaranteed.map(({min}) => min)) > total) {
    const detail = `min_replicas of the selected clusters add up to ${itemised(({min}) => min, guaranteed)}, and replicas is ${total}.`;
    throw new Problem('The minimums are above the total', detail, ['replicas']);
  }
  if (sum(shares.map(capacityOf)) < total) {
    const idle = shares.some(({weight}) => !weight) ? ' A cluster of weight 0 takes its minimum only.' : '';
    const detail = `max_replicas of the selected clusters add up to ${itemised(capacityOf, shares)}, and replicas is ${total}.${idle}`;
    throw new Problem('The maximums are below the total', detail, ['replicas']);
  }
}

export default fleetReader({
  doc: "Divides replicas among the provider's clusters by label and weight. It connects to none of them.",
  arguments: looseShape(
    {
      replicas: count('How many to place in all.').required(),
      ...selectionFields,
      preferences: blocks('The weight and bounds of a cluster. They do not select it.', preference).named('preference'),
    },
    {
      check(config, report) {
        refuseRepeats(config, 'preference', ['cluster'], report);
        if (config.replicas === null) report.error('Invalid value', 'replicas must not be null.', ['replicas']);
      },
    },
  ),
  results: {
    clusters: result(['list', 'string'], 'The names of the selected clusters, in order.'),
    replicas_by_cluster: result(['map', 'number'], 'The share of each selected cluster, which may be 0.'),
  },
  read(fleet, config) {
    const [total, clusters] = [Number(config.replicas), selectClusters(fleet, config)];
    const shares = sharesOf(fleet, clusters, itemsOf(config.preference));
    if (shares.length) refuseImpossible(total, shares);
    return {clusters, replicas_by_cluster: Object.fromEntries(apportion(total, shares))};
  },
});
