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
export const STEPS_PER_SEQUENCE = 14;

export type AnySubject = Subject | SteppedSubject;

/** What one seed runs of a subject. */
export interface Share {
  sequences: number;
  steps: number;
}

const fullShare = ({weight}: AnySubject): Share => ({sequences: weight, steps: STEPS_PER_SEQUENCE});

export interface Search {
  subjects: AnySubject[];
  /** Each gives every subject its share of sequences. */
  seeds: Iterable<string>;
  /** For less than the full share. */
  shareOf?: (subject: AnySubject) => Share;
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

function* sequences({subjects, seeds, shareOf = fullShare}: Search) {
  const shares = subjects.map((subject) => ({subject, ...shareOf(subject)}));
  const most = Math.max(...shares.map((share) => share.sequences));
  for (const seed of seeds)
    for (let n = 0; n < most; n++) for (const share of shares) if (n < share.sequences) yield {...share, seed, n};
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
      const {subject, steps: length, seed, n} = next.value;
      const random = new Random(`${seed} ${subject.name} ${n}`);
      const run = await sequenceOf(server, subject, worker, tally)
        .draw(random, length)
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
