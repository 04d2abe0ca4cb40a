// Terraform applies ten resources at a time, in no fixed order within a `for_each`. Ten objects that wait for their
// namespace would keep that namespace from ever starting, so one of them is answered early and created in the background.
// Another stays until that is done, and reports how it went, so an apply succeeds only with all of them in the cluster.
import type {Diagnostic, Diagnostics} from '../../provider/terraform/diagnostics.ts';

export interface Seat {
  /** Says whether the work is waiting for something that another resource has to make. */
  block(blocked: boolean): void;
  /** For how long all work has been blocked. */
  stalledMs(): number;
}

export interface Visit<T> {
  work(seat: Seat): Promise<T>;
  /** Present if the call may be answered before its work is done. */
  early?: {
    answer(): T;
    /** What to report later, given the work's error, if any. */
    outcome(error: unknown): Diagnostic[];
  };
  diagnostics: Diagnostics;
}

interface Visitor {
  blocked: boolean;
  stepAside?(): void;
}

export class WaitingRoom {
  /** Calls that have had to wait and still hold a slot. */
  private readonly seated = new Set<Visitor>();
  private readonly background = new Set<Promise<void>>();
  private readonly outcomes: Diagnostic[] = [];
  private running = 0;
  private lastProgress = 0;

  /** `graceMs` gives a prerequisite that is already under way, at a higher parallelism, the time to arrive. */
  constructor(
    private readonly slots = 10,
    private readonly graceMs = 1000,
  ) {}

  async visit<T>({work, early, diagnostics}: Visit<T>): Promise<T> {
    const visitor: Visitor = {blocked: false};
    let aside = false;
    const answered = new Promise<T>((resolve) => {
      if (!early) return;
      visitor.stepAside = () => {
        aside = true;
        this.seated.delete(visitor);
        this.carryOn(working, early.outcome);
        resolve(early.answer());
      };
    });
    const block = (blocked: boolean) => {
      if (blocked !== visitor.blocked) this.noteRunning(blocked ? -1 : 1);
      visitor.blocked = blocked;
      if (blocked && !aside) this.seat(visitor);
    };

    this.noteRunning(1);
    const working = Promise.resolve()
      .then(() => work({block, stalledMs: () => this.stalledMs}))
      .finally(() => {
        visitor.stepAside = undefined;
        if (!visitor.blocked) this.noteRunning(-1);
      });
    try {
      return await Promise.race([answered, working]);
    } finally {
      await this.leave(visitor, diagnostics);
    }
  }

  private get stalledMs(): number {
    return this.running ? 0 : performance.now() - this.lastProgress;
  }

  private noteRunning(change: number): void {
    this.running += change;
    this.lastProgress = performance.now();
  }

  private seat(visitor: Visitor): void {
    this.seated.add(visitor);
    const blocked = [...this.seated].filter(({blocked}) => blocked);
    if (blocked.length < this.slots || (!this.background.size && this.stalledMs < this.graceMs)) return;
    blocked.findLast(({stepAside}) => stepAside)?.stepAside?.();
  }

  private carryOn(working: Promise<unknown>, outcome: (error: unknown) => Diagnostic[]): void {
    const done: Promise<void> = working
      .then(() => outcome(undefined), outcome)
      .then((found) => void this.outcomes.push(...found))
      .finally(() => this.background.delete(done));
    this.background.add(done);
  }

  /** The last to leave stays for the work in the background. */
  private async leave(visitor: Visitor, diagnostics: Diagnostics): Promise<void> {
    if (!this.seated.has(visitor)) return;
    visitor.blocked = true;
    while (this.seated.size === 1 && this.background.size) await Promise.all(this.background);
    this.seated.delete(visitor);
    if (!this.seated.size) for (const outcome of this.outcomes.splice(0)) diagnostics.add(outcome);
  }
}
