import {digest} from '../../provider/support/digest.ts';
import {stepText, type Step} from './steps.ts';

/** With these outcomes an allowance ends a sequence, whose object then goes unchecked. */
const CUT_SHORT = ['lingered', 'unjudged'];
export const isCutShort = (outcome: string): boolean => CUT_SHORT.includes(outcome);

/** How many sequences may end so. The spare ones keep a short run from failing by chance. */
const BOUND = {percent: 3, spare: 2};

/** Counts by name, in groups. */
export class Tally {
  readonly subjects = new Map<string, number>();
  readonly sorts = new Map<string, number>();
  /** By form and outcome, such as "typed replaced". */
  readonly outcomes = new Map<string, number>();
  /** The same for steps with a repeated key, by its list, such as "env typed updated". */
  readonly repeats = new Map<string, number>();
  /** Sequences on a built-in kind, and by outcome those of them that an allowance ended. */
  builtInSequences = 0;
  readonly cutShort = new Map(CUT_SHORT.map((outcome) => [outcome, 0]));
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

  count(group: 'subjects' | 'sorts' | 'outcomes' | 'repeats' | 'cutShort', name: string): void {
    this[group].set(name, (this[group].get(name) ?? 0) + 1);
  }

  /** Says so if more sequences were cut short than the bound allows. */
  excess(): string | undefined {
    const count = [...this.cutShort.values()].reduce((sum, part) => sum + part);
    if (count <= this.mostCutShort) return undefined;
    const bound = `${this.mostCutShort} (${BOUND.percent}% and ${BOUND.spare} more)`;
    return `${count} of ${this.builtInSequences} sequences ended as ${CUT_SHORT.join(' or ')}, past the bound of ${bound}.`;
  }

  private get mostCutShort(): number {
    return Math.floor((this.builtInSequences * BOUND.percent) / 100) + BOUND.spare;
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
      `With a repeated key: ${listed(this.repeats) || 'none'}.`,
      `Cut short, of ${this.builtInSequences} sequences on built-in kinds: ${listed(this.cutShort)}. At most ${this.mostCutShort} may be.`,
    ].join('\n');
  }
}
