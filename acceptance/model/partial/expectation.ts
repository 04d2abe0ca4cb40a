// What the entries of an object should be, by the rules of the manual alone.
import {countsAsOurs} from '../stepper-allowances.ts';
import type {Entries} from './targets.ts';

export class Expectation {
  readonly entries: Entries = {};
  /** The last value that the other manager wrote. */
  private readonly theirs: Entries = {};
  /** The keys whose value a resource has overwritten since. */
  private readonly takenOver = new Set<string>();

  constructor(private readonly isAtomic?: boolean) {}

  writtenByOther(key: string, value: string, isInState = false): void {
    this.entries[key] = value;
    if (key in this.theirs || !countsAsOurs(this.isAtomic, isInState)) this.theirs[key] = value;
    this.takenOver.delete(key);
  }

  /** Whether a resource needs `force` to go from one set of entries to another. */
  conflicts(before: Entries, after: Entries): boolean {
    return Object.entries(after).some(
      ([key, value]) =>
        this.isTheirs(key) && this.entries[key] !== value && !countsAsOurs(this.isAtomic, key in before),
    );
  }

  /** Returns what happened to the other manager's values. */
  applied(before: Entries, after: Entries): string[] {
    const outcomes = [];
    for (const key of Object.keys(before).filter((old) => !(old in after))) {
      const earlier = this.theirs[key];
      if (earlier === undefined) delete this.entries[key];
      else {
        outcomes.push(this.takenOver.has(key) ? 'put back' : 'left theirs');
        this.writtenByOther(key, earlier);
      }
    }
    for (const [key, value] of Object.entries(after)) {
      if (this.isTheirs(key) && this.entries[key] !== value) {
        this.takenOver.add(key);
        outcomes.push('took over');
      }
      this.entries[key] = value;
    }
    return outcomes;
  }

  private isTheirs(key: string): boolean {
    return key in this.theirs && !this.takenOver.has(key);
  }
}
