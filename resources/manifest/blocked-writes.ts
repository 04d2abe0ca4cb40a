// Terraform applies ten resources at a time, in no fixed order within a `for_each`. Ten objects that wait for their
// namespace would keep that namespace from ever starting, so one of them is answered early and created in the background.
// Another, the reporter, holds its own write back until that is done. It fails the apply if need be, and since it has made
// nothing by then, Terraform has nothing to taint.
import {setTimeout as delay} from 'node:timers/promises';
import type {WriteProgress} from '../../provider/engine/apply/prerequisites.ts';
import {
  backgroundCreates,
  type BackgroundCreates,
  type DeletedObject,
} from '../../provider/engine/reads/background-creates.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {DEFAULT_NAMESPACE, describeRef, type NamedRef} from '../../provider/objects/reference.ts';
import {sleep} from '../../provider/support/async.ts';
import {Diagnostics, Problem, type Diagnostic} from '../../provider/terraform/diagnostics.ts';

export interface ManifestWrite<T> {
  ref: NamedRef;
  cluster?: string;
  work(progress: WriteProgress): Promise<T>;
  /** Present if the call may be answered before its work is done. */
  earlyAnswer?(): T;
  /** What the work has to say, which the reporter passes on after an early answer. */
  said: Diagnostics;
  /** The call's own. */
  diagnostics: Diagnostics;
}

/** A call that holds one of Terraform's slots and cannot go on. */
interface BlockedCall {
  /** Set while a write is between two attempts, and so has surely made nothing. */
  paused?: NamedRef;
  answerEarly?(): void;
}

const POLL_MS = 50;

/** What comes later may need what comes earlier, so the one that holds its write back is the latest. */
const dependencyRank = ({api}: NamedRef) => (builtInKind(api) ? ({ServiceAccount: 0, Pod: 2}[api.kind] ?? 1) : 3);

export class BlockedWrites implements BackgroundCreates {
  private readonly blocked = new Set<BlockedCall>();
  private readonly unfinished = new Set<NamedRef>();
  private readonly failed: NamedRef[] = [];
  private readonly unreported: Diagnostic[] = [];
  private reporter: BlockedCall | undefined;
  private hasWarned = false;
  private running = 0;
  private lastProgress = 0;

  /** `graceMs` gives a prerequisite that is already under way, at a higher parallelism, the time to arrive. */
  constructor(
    private readonly slots = 10,
    private readonly graceMs = 1000,
  ) {}

  async run<T>(write: ManifestWrite<T>): Promise<T> {
    const {ref, earlyAnswer, diagnostics} = write;
    const call: BlockedCall = {};
    let isRunning = false;
    const setRunning = (now: boolean) => {
      if (now === isRunning) return;
      isRunning = now;
      this.running += now ? 1 : -1;
      this.lastProgress = performance.now();
      this.blocked.delete(call);
    };
    const progress: WriteProgress = {
      stalledMs: () => this.stalledMs,
      resume: () => setRunning(true),
      pause: async (milliseconds, signal) => {
        setRunning(false);
        call.paused = ref;
        if (!this.unfinished.has(ref)) this.freeSlotIfFull(call);
        await sleep(milliseconds, signal);
        while (this.reporter === call && this.unfinished.size) await sleep(POLL_MS, signal);
        if (this.reporter === call && this.unreported.some(({severity}) => severity === 'error')) throw notWritten(ref);
        await this.report(call, diagnostics);
        call.paused = undefined;
      },
    };

    setRunning(true);
    const working = write.work(progress).finally(() => setRunning(false));
    const answered = new Promise<T>((resolve) => {
      if (!earlyAnswer) return;
      call.answerEarly = () => {
        this.finishInBackground(write, working);
        resolve(earlyAnswer());
      };
    });
    try {
      return await Promise.race([answered, working]);
    } finally {
      call.answerEarly = undefined;
      await this.report(call, diagnostics);
      this.blocked.delete(call);
    }
  }

  beforeUse = ({api, name, namespace = DEFAULT_NAMESPACE}: NamedRef, signal: AbortSignal): Promise<void> =>
    this.waitFor(
      (ref) => ref.api.kind === api.kind && (!name || ref.name === name) && (ref.namespace ?? namespace) === namespace,
      signal,
    );

  /** Deletes could fill the slots as well. Then only those wait whose successor an unfinished create may be. */
  beforeDelete = ({api: {kind}, name, deposed}: DeletedObject, signal: AbortSignal): Promise<void> =>
    this.waitFor(
      (ref) => !this.isFull || this.stalledMs < this.graceMs || (deposed && ref.api.kind === kind) || ref.name === name,
      signal,
    );

  private async waitFor(concerns: (ref: NamedRef) => boolean, signal: AbortSignal): Promise<void> {
    const call: BlockedCall = {};
    try {
      while (this.unfinished.size) {
        if (this.blocked.has(call) || [...this.unfinished].some(concerns)) this.freeSlotIfFull(call);
        if (![...this.unfinished].some(concerns)) break;
        await sleep(POLL_MS, signal);
      }
    } finally {
      this.blocked.delete(call);
    }
    const failed = this.failed.find(concerns);
    if (failed)
      throw new Problem(`${describeRef(failed)} was not created`, 'This step may depend on it, so it changed nothing.');
  }

  private get stalledMs(): number {
    return this.running ? 0 : performance.now() - this.lastProgress;
  }

  private get isFull(): boolean {
    return this.blocked.size >= this.slots;
  }

  private freeSlotIfFull(call: BlockedCall): void {
    this.blocked.add(call);
    if (!this.isFull || (!this.unfinished.size && this.stalledMs < this.graceMs)) return;
    const order = ({paused, answerEarly}: BlockedCall) =>
      paused ? dependencyRank(paused) + (answerEarly ? 0 : 0.5) : -1;
    const [reporter, ...others] = [...this.blocked].filter(({paused}) => paused).sort((a, b) => order(b) - order(a));
    const leaving = others.findLast(({answerEarly}) => answerEarly);
    if (!leaving) return;
    this.reporter = reporter;
    this.blocked.delete(leaving);
    leaving.answerEarly?.();
  }

  private finishInBackground<T>({ref, cluster, said, diagnostics}: ManifestWrite<T>, working: Promise<T>): void {
    if (!this.hasWarned) diagnostics.warn(...ANSWERED_EARLY);
    this.hasWarned = true;
    this.unfinished.add(ref);
    const where = cluster ? ` in cluster "${cluster}"` : '';
    void working
      .catch((error: unknown) => {
        said.caught(error);
        this.failed.push(ref);
      })
      .then(() => {
        for (const {severity, summary, detail} of said.all) {
          if (severity === 'error')
            this.unreported.push({severity, summary: summary + where, detail: `${detail}\n\n${UNMADE_CONSEQUENCE}`});
          else this.unreported.push({severity, summary: `${summary} about ${describeRef(ref)}${where}`, detail});
        }
        this.unfinished.delete(ref);
      });
  }

  /** The reporter stays for the creates in the background, whatever became of its own write. */
  private async report(call: BlockedCall, diagnostics: Diagnostics): Promise<void> {
    while (this.reporter === call && this.unfinished.size) await delay(POLL_MS);
    if (this.reporter !== call) return;
    this.reporter = undefined;
    for (const diagnostic of this.unreported.splice(0)) diagnostics.add(diagnostic);
  }
}

const ANSWERED_EARLY = [
  'Some manifests were reported as created while they still waited',
  "Manifests that waited for a namespace or a kind held all of Terraform's slots, so some were finished in the background. " +
    'A resource of another provider that depends on them may have started too soon. Put Namespaces and CRDs in a resource ' +
    'that the others depend on, or use kubernetes_bundle.',
] as const;

const UNMADE_CONSEQUENCE =
  'It was entered in state while it waited, to let other resources start. The next plan creates it anew.';

const notWritten = (ref: NamedRef) =>
  new Problem(
    `${describeRef(ref)} was not written`,
    'This resource reports the failure of another manifest. The next apply writes it.',
  );

const newBlockedWrites = () => new BlockedWrites();

export function blockedWritesOf({runState}: Session): BlockedWrites {
  const writes = runState.get(newBlockedWrites);
  Object.assign(runState.get(backgroundCreates), {beforeUse: writes.beforeUse, beforeDelete: writes.beforeDelete});
  return writes;
}
