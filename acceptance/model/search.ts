// Runs many sequences at once, and reports each distinct finding in its shortest form.
import {builtInKinds} from './built-in-kinds.ts';
import {bundle} from './bundle/subject.ts';
import {customObject} from './custom/subject.ts';
import type {Finding} from './finding.ts';
import {fieldText} from './json-paths.ts';
import {partialResources} from './partial/subject.ts';
import {patches} from './patch/subject.ts';
import {SLOTS} from './placeholders.ts';
import {Random} from './random.ts';
import {Sequence, SLOTS_PER_SEQUENCE, type Run} from './sequence.ts';
import type {Server} from './server.ts';
import {shrink} from './shrink.ts';
import {SteppedSequence, type SteppedSubject} from './stepper.ts';
import type {Subject} from './subject.ts';
import {Tally} from './tally.ts';

const WORKERS = Math.floor(SLOTS / SLOTS_PER_SEQUENCE);
const STEPS_PER_SEQUENCE = 14;

type AnySubject = Subject | SteppedSubject;

export interface Search {
  subjects: AnySubject[];
  /** Each gives every subject its share of sequences. */
  seeds: Iterable<string>;
  /** Asked before each sequence. */
  goesOn(findings: Finding[]): boolean;
  onFinding?(finding: Finding): void;
}

/** The subjects that the server serves. */
export async function servedSubjects(server: Server): Promise<AnySubject[]> {
  const all = await builtInKinds();
  const served = await Promise.all(all.map(({api}) => server.serves(api)));
  return [...all.filter((_, i) => served[i]), customObject, bundle, ...partialResources, ...patches];
}

const sequenceOf = (server: Server, subject: AnySubject, worker: number, tally?: Tally) =>
  'stepper' in subject ? new SteppedSequence(server, subject, tally) : new Sequence(server, subject, worker, tally);

function* sequences({subjects, seeds}: Search) {
  const most = Math.max(...subjects.map(({weight}) => weight));
  for (const seed of seeds)
    for (let n = 0; n < most; n++) for (const subject of subjects) if (n < subject.weight) yield {subject, seed, n};
}

/** Equal for runs that show the same fault in the same field. */
function signature({name}: AnySubject, {steps, faults}: Run): string {
  const last = steps.at(-1);
  const edited = fieldText(last?.unknown ?? last?.edits[0]?.path ?? [last?.write ?? last?.sort ?? '']);
  return JSON.stringify([name, faults.map(({check, form, summary, field}) => [check, form, summary, field ?? edited])]);
}

export async function search(server: Server, options: Search): Promise<{findings: Finding[]; tally: Tally}> {
  const [findings, tally, seen, queue] = [[] as Finding[], new Tally(), new Set<string>(), sequences(options)];
  const isNew = (key: string) => !seen.has(key) && Boolean(seen.add(key));

  async function work(worker: number): Promise<void> {
    for (let next = queue.next(); !next.done && options.goesOn(findings); next = queue.next()) {
      const {subject, seed, n} = next.value;
      const random = new Random(`${seed} ${subject.name} ${n}`);
      const run = await sequenceOf(server, subject, worker, tally)
        .draw(random, STEPS_PER_SEQUENCE)
        .catch((cause: unknown) => {
          throw new Error(`The model failed with SEED=${seed} KINDS=${subject.name}`, {cause});
        });
      tally.noteSequence(`${seed} ${subject.name} ${n}`, run.steps);
      const key = signature(subject, run);
      if (!run.faults.length || !isNew(key)) continue;
      const shortest = await shrink(run, (steps) => sequenceOf(server, subject, worker).replay(steps));
      if (signature(subject, shortest) !== key && !isNew(signature(subject, shortest))) continue;
      const finding = {subject: subject.name, seed, ...shortest};
      findings.push(finding);
      options.onFinding?.(finding);
    }
  }

  await Promise.all(Array.from({length: WORKERS}, (_, worker) => work(worker)));
  return {findings, tally};
}
