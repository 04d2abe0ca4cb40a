import {digest} from '../../provider/support/digest.ts';
import {stepText, type Step} from './steps.ts';

/** Counts by name, in groups. */
export class Tally {
  readonly subjects = new Map<string, number>();
  readonly sorts = new Map<string, number>();
  /** By form and outcome, such as "typed replaced". */
  readonly outcomes = new Map<string, number>();
  /** Each ran in every form, or in every form for which it is invalid. */
  steps = 0;
  invalidSteps = 0;
  /** Edits that were put to the server as a create, and those that it or the provider refused. */
  drawn = 0;
  invalidDrawn = 0;
  private readonly sequences: string[] = [];

  /** Workers finish in any order, which the digest of all sequences leaves out. */
  noteSequence(name: string, steps: Step[]): void {
    this.sequences.push(`${name}: ${steps.map(stepText).join('; ')}`);
  }

  count(group: 'subjects' | 'sorts' | 'outcomes', name: string): void {
    this[group].set(name, (this[group].get(name) ?? 0) + 1);
  }

  toString(): string {
    const valid = (invalid: number, all: number) => `${Math.round(100 - (100 * invalid) / (all || 1))}%`;
    const listed = (counts: Map<string, number>) =>
      [...counts]
        .sort()
        .map(([name, count]) => `${name} ${count}`)
        .join('; ');
    return [
      `${this.steps} steps on ${this.subjects.size} kinds, with the digest ${digest(this.sequences.toSorted())}.`,
      `Valid: ${valid(this.invalidSteps, this.steps)} of steps, ${valid(this.invalidDrawn, this.drawn)} of drawn edits.`,
      `Steps: ${listed(this.sorts)}.`,
      `Outcomes: ${listed(this.outcomes)}.`,
    ].join('\n');
  }
}
