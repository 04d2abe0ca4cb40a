// Runs steps on one subject in all its forms, side by side.
import {dig, sameJson, type JsonObject} from '../../provider/support/json.ts';
import {lacksKey, repeatsName} from './allowances.ts';
import {Draw} from './draw.ts';
import type {Fault} from './finding.ts';
import {Instance, type Result} from './instance.ts';
import {Oracle, type Fresh} from './oracle.ts';
import type {Random} from './random.ts';
import {doublesSetItem, fieldsWhere, hasRepeat} from './repeats.ts';
import type {Server} from './server.ts';
import {edited, type Step} from './steps.ts';
import type {Subject} from './subject.ts';
import {isCutShort, Tally} from './tally.ts';

/** One for each form, and one for dry runs. */
export const SLOTS_PER_SEQUENCE = 3;

/** Most invalid edits are drawn again. The rest are applied, to see that they destroy nothing. */
const SHARE_OF_INVALID = 0.25;
const DRAWS_PER_STEP = 10;

export interface Run {
  steps: Step[];
  faults: Fault[];
}

interface Prepared {
  values: JsonObject;
  fresh: Fresh[];
}

const isValid = ({fresh}: Prepared) => fresh.every(({invalid}) => invalid === undefined);

export class Sequence {
  private readonly oracle: Oracle;
  private readonly instances: Instance[];
  private readonly steps: Step[] = [];
  private readonly disagreements: Fault[] = [];
  private current: Prepared;
  private ended = false;

  constructor(
    server: Server,
    private readonly subject: Subject,
    worker: number,
    private readonly tally = new Tally(),
  ) {
    const slot = worker * SLOTS_PER_SEQUENCE;
    this.oracle = new Oracle(server, subject, slot);
    this.instances = subject.forms.map((form, i) => new Instance(server, this.oracle, subject, form, slot + 1 + i));
    this.current = {values: subject.base, fresh: []};
  }

  async draw(random: Random, length: number): Promise<Run> {
    const draw = new Draw(this.subject, random);
    if (!(await this.create(draw.first())) && !(await this.create({sort: 'create', edits: []})))
      throw new Error(
        `The example of ${this.subject.name} is invalid: ${JSON.stringify((await this.prepare({sort: 'create', edits: []}))?.fresh)}`,
      );
    this.tally.builtInSequences++;
    for (let draws = 0; !this.ended && this.steps.length < length && draws < length * DRAWS_PER_STEP; draws++) {
      const {values, fresh} = this.current;
      const filled = fresh[0] && 'object' in fresh[0] ? this.subject.valuesOf(fresh[0].object) : {};
      const step = draw.next({values, filled, writes: this.writes(), last: this.steps.at(-1)});
      const prepared = step && (await this.prepare(step));
      if (!step || !prepared) continue;
      if (step.edits.length) this.tally.drawn++;
      if (!isValid(prepared)) this.tally.invalidDrawn++;
      if (isValid(prepared) || (!step.unknown && random.chance(SHARE_OF_INVALID))) await this.take(step, prepared);
    }
    return this.finish();
  }

  /** Steps that make no sense without one that was left out are skipped. */
  async replay([first, ...rest]: readonly Step[]): Promise<Run> {
    if (!first || !(await this.create(first))) return this.finish();
    for (const step of rest) {
      const prepared = this.ended ? undefined : await this.prepare(step);
      if (prepared) await this.take(step, prepared);
    }
    return this.finish();
  }

  private async create(step: Step): Promise<boolean> {
    const prepared = await this.prepare(step);
    if (!prepared || !isValid(prepared)) return false;
    await this.take(step, prepared);
    return true;
  }

  private writes(): string[] {
    return this.instances.map((instance) => instance.writes()).reduce((a, b) => a.filter((name) => b.includes(name)));
  }

  private async prepare(step: Step): Promise<Prepared | undefined> {
    const values = edited(this.current.values, step.edits);
    if (!values || (step.unknown && dig(values, ...step.unknown) === undefined)) return undefined;
    const has = (test: typeof lacksKey) => fieldsWhere(test, this.subject.fields, values).length > 0;
    if (has(lacksKey) || has(doublesSetItem) || repeatsName(values)) return undefined;
    if (step.write && !this.writes().includes(step.write)) return undefined;
    if (step.sort !== 'create' && sameJson(values, this.current.values))
      return step.edits.length ? undefined : this.current;
    return {values, fresh: await Promise.all(this.subject.forms.map((form) => this.oracle.fresh(form, values)))};
  }

  private async take(step: Step, prepared: Prepared): Promise<void> {
    const {values, fresh} = prepared;
    const valid = isValid(prepared);
    const results = await Promise.all(
      this.instances.map(async (instance, i) => {
        const answer = fresh[i] ?? {invalid: ''};
        if (answer.invalid !== undefined) return instance.attempt(step, values, answer.invalid);
        return valid ? instance.take(step, values, answer.object) : undefined;
      }),
    );
    this.steps.push(step);
    this.compare(results, valid);
    const stood = results.map((result) => !result || ['refused', 'failed'].includes(result.outcome));
    if (valid && !stood.includes(true)) this.current = prepared;
    const parted = valid && new Set(stood).size > 1;
    this.ended = parted || this.faults().length > 0 || results.some((result) => result?.isLast);

    const {tally} = this;
    tally.steps++;
    if (!valid) tally.invalidSteps++;
    tally.count('subjects', this.subject.name);
    tally.count('sorts', step.sort);
    const repeats = fieldsWhere(hasRepeat, this.subject.fields, values);
    for (const [i, result] of results.entries()) {
      if (!result) continue;
      const outcome = `${this.subject.forms[i]?.name} ${result.outcome}`;
      tally.count('outcomes', outcome);
      if (valid) for (const {name} of repeats) tally.count('repeats', `${name} ${outcome}`);
    }
    const cut = results.find((result) => result && isCutShort(result.outcome));
    if (cut) tally.count('cutShort', cut.outcome);
  }

  /** Forms whose objects differ by a default may rightly decide differently, which shows in the server's verdicts. */
  private compare([first, ...others]: (Result | undefined)[], valid: boolean): void {
    const {forms} = this.subject;
    others.forEach((other, i) => {
      if (!first || !other || !sameJson(first.verdict?.right, other.verdict?.right)) return;
      if (valid && first.verdict?.right.length !== 1) return;
      const at = first.decisions.findIndex((decision, j) => decision !== (other.decisions[j] ?? decision));
      if (at < 0) return;
      const summary = `${forms[0]?.name} plans ${first.decisions[at]}, ${forms[i + 1]?.name} ${other.decisions[at]}`;
      const occasion = at ? ', on the unknown' : valid ? '' : ', for an invalid edit';
      this.disagreements.push({check: 'twins', form: 'both', summary: summary + occasion});
    });
  }

  private faults(): Fault[] {
    return [...this.instances.flatMap(({faults}) => faults), ...this.disagreements];
  }

  private async finish(): Promise<Run> {
    await Promise.all(this.instances.map((instance) => instance.destroy()));
    return {steps: this.steps, faults: this.faults()};
  }
}
