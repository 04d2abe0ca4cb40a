// Divides replicas by Webster's method. It hands them out in one fixed order whatever the total, so a larger total
// never lowers a share; rounding by largest remainder would.

export interface WeightedShare {
  name: string;
  weight: number;
  min: number;
  /** Infinity when there is none. */
  max: number;
}

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** The most that a share can be. Without weight, that is its minimum. */
export const capacityOf = ({weight, min, max}: WeightedShare): number => (weight ? max : min);

/** The shares by name. The total must lie between the sum of the minimums and that of the capacities. */
export function apportion(total: number, shares: readonly WeightedShare[]): Map<string, number> {
  const spare = total - sum(shares.map(({min}) => min));
  const heaviest = BigInt(Math.max(1, ...shares.map(({weight}) => weight)));

  // A share's nth spare replica is due at (2n - 1) / weight. Time runs in ticks so short that none has two in one.
  const dueBy = (tick: bigint, share: WeightedShare) =>
    Math.min(Number(((tick * BigInt(share.weight)) / heaviest + 1n) / 2n), share.max - share.min);
  let [tick, tooLate] = [0n, 2n * BigInt(spare + 1) * heaviest];
  while (tooLate - tick > 1n) {
    const middle = (tick + tooLate) / 2n;
    if (sum(shares.map((share) => dueBy(middle, share))) <= spare) tick = middle;
    else tooLate = middle;
  }

  const counted = shares.map((share) => ({...share, extra: dueBy(tick, share)}));
  const next = counted.filter((share) => dueBy(tick + 1n, share) > share.extra).sort(byTurn);
  for (const share of next.slice(0, spare - sum(counted.map(({extra}) => extra)))) share.extra++;
  return new Map(counted.map(({name, min, extra}) => [name, min + extra]));
}

/** Whose next replica is due first. A tie goes to the greater weight, and then to the first name. */
function byTurn(a: WeightedShare & {extra: number}, b: WeightedShare & {extra: number}): number {
  const lead = BigInt(2 * a.extra + 1) * BigInt(b.weight) - BigInt(2 * b.extra + 1) * BigInt(a.weight);
  return Number(lead) || b.weight - a.weight || (a.name < b.name ? -1 : 1);
}
