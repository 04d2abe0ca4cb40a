// Subjects that are more than one resource and its object, and so draw and judge steps of their own.
import type {JsonObject} from '../../provider/support/json.ts';
import type {Fault} from './finding.ts';
import type {Random} from './random.ts';
import type {Run} from './sequence.ts';
import type {Server} from './server.ts';
import {edited, type Step} from './steps.ts';
import {Tally} from './tally.ts';

const DRAWS_PER_STEP = 10;

/** The objects and state of one sequence. */
export interface Stepper {
  readonly faults: Fault[];
  readonly base: JsonObject;
  /** The steps that end every drawn sequence. */
  readonly last: Step[];
  first(random: Random): Step;
  next(random: Random, values: JsonObject): Step;
  /** Returns what happened, or undefined if the step makes no sense now and nothing was done. */
  take(step: Step, values: JsonObject): Promise<string[] | undefined>;
  close(): Promise<void>;
}

export interface SteppedSubject {
  name: string;
  weight: number;
  /** What the fixed seeds must bring about, so that no part of the drawing goes idle unnoticed. */
  outcomes: string[];
  stepper(server: Server): Stepper;
}

export class SteppedSequence {
  private readonly stepper: Stepper;
  private readonly steps: Step[] = [];
  private values: JsonObject;

  constructor(
    server: Server,
    private readonly subject: SteppedSubject,
    private readonly tally = new Tally(),
  ) {
    this.stepper = subject.stepper(server);
    this.values = this.stepper.base;
  }

  async draw(random: Random, length: number): Promise<Run> {
    const {stepper, steps} = this;
    for (let draws = 0; steps.length < length && draws < length * DRAWS_PER_STEP; draws++)
      await this.take(steps.length ? stepper.next(random, this.values) : stepper.first(random));
    for (const step of stepper.last) await this.take(step);
    return this.finish();
  }

  async replay(steps: readonly Step[]): Promise<Run> {
    for (const step of steps) if (this.steps.length || step.sort === 'create') await this.take(step);
    return this.finish();
  }

  private async take(step: Step): Promise<void> {
    const values = edited(this.values, step.edits);
    const outcomes = values && !this.stepper.faults.length && (await this.stepper.take(step, values));
    if (!outcomes) return;
    this.values = values;
    this.steps.push(step);
    this.tally.steps++;
    this.tally.count('subjects', this.subject.name);
    for (const outcome of outcomes) this.tally.count('outcomes', outcome);
  }

  private async finish(): Promise<Run> {
    await this.stepper.close();
    return {steps: this.steps, faults: this.stepper.faults};
  }
}
