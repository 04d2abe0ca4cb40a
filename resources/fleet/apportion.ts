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

/** The most that a claim can get. Without weight, that is its minimum. */
export const capacityOf = ({weight, min, max}: WeightedShare): number => (weight ? max : min);

/** The shares by name. The total must lie between the sum of the minimums and that of the capacities. */
export function apportion(total: number, claims: readonly WeightedShare[]): Map<string, number> {
  const spare = total - sum(claims.map(({min}) => min));
  const heaviest = BigInt(Math.max(1, ...claims.map(({weight}) => weight)));

  // A claim's nth spare replica is due at (2n - 1) / weight. Time runs in ticks so short that none has two in one.
  const dueBy = (tick: bigint, claim: WeightedShare) =>
    Math.min(Number(((tick * BigInt(claim.weight)) / heaviest + 1n) / 2n), claim.max - claim.min);
  let [tick, tooLate] = [0n, 2n * BigInt(spare + 1) * heaviest];
  while (tooLate - tick > 1n) {
    const middle = (tick + tooLate) / 2n;
    if (sum(claims.map((claim) => dueBy(middle, claim))) <= spare) tick = middle;
    else tooLate = middle;
  }

  const shares = claims.map((claim) => ({...claim, extra: dueBy(tick, claim)}));
  const next = shares.filter((share) => dueBy(tick + 1n, share) > share.extra).sort(byTurn);
  for (const share of next.slice(0, spare - sum(shares.map(({extra}) => extra)))) share.extra++;
  return new Map(shares.map(({name, min, extra}) => [name, min + extra]));
}

/** Whose next replica is due first. A tie goes to the greater weight, and then to the first name. */
function byTurn(a: WeightedShare & {extra: number}, b: WeightedShare & {extra: number}): number {
  const lead = BigInt(2 * a.extra + 1) * BigInt(b.weight) - BigInt(2 * b.extra + 1) * BigInt(a.weight);
  return Number(lead) || b.weight - a.weight || (a.name < b.name ? -1 : 1);
}
