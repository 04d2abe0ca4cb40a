import {createHash} from 'node:crypto';

/** Choices that depend on nothing but the seed. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  private next(): number {
    return createHash('sha256').update(`${this.seed} ${this.draws++}`).digest().readUInt32BE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(items: readonly T[], weight: (item: T) => number = () => 1): T | undefined {
    const weights = items.map(weight);
    let rest = this.next() * weights.reduce((sum, part) => sum + part, 0);
    return items.find((_, i) => (rest -= weights[i] ?? 0) < 0);
  }
}
