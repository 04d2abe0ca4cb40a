// Runs the writes of a set stage by stage, and waits out what a write lacks.
import {ApiError, hasStatus, MAX_CONCURRENT_REQUESTS, says, WORDING} from '../../kube/index.ts';
import {builtInKind} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {refIn} from '../../objects/reference.ts';
import {onAbort, Semaphore, sleep} from '../../support/async.ts';
import {arrayOf, dig, textIn} from '../../support/json.ts';
import {awaitingPrerequisites, writeProgress} from '../apply/prerequisites.ts';
import {explainRefusal} from '../apply/refusals.ts';
import type {ErrorContext} from '../session/failures.ts';
import type {Session} from '../session/session.ts';
import {Timeout} from '../session/time-limit.ts';
import {throwAll} from './messages.ts';

export interface StagedWrite {
  object: KubeObject;
  context: ErrorContext;
  write(session: Session): Promise<void>;
}

const WEBHOOK_PAUSE_MS = 1000;

const isWebhookDown = ({message}: Error) => says(message, 'webhookDown', 'conversionWebhookDown');

export class Stages {
  private readonly errors: unknown[] = [];
  private readonly running: Promise<void>[] = [];
  private readonly progress = writeProgress();
  /** Ends the writes that only wait for a webhook, once another has failed. */
  private readonly giveUp = new AbortController();
  private readonly ownWebhooks: Set<string | undefined>;

  /** `objects` are all those of the set. */
  constructor(
    objects: readonly KubeObject[],
    private readonly session: Session,
  ) {
    this.ownWebhooks = new Set(objects.flatMap(({webhooks}) => arrayOf(webhooks).map((it) => textIn(it, 'name'))));
    if (objects.some((it) => dig(it, 'spec', 'conversion', 'strategy') === 'Webhook')) this.ownWebhooks.add(undefined);
  }

  /** Returns once each write is done or waits for one of the set's own webhooks, which a later stage may be what starts. */
  async run(writes: readonly StagedWrite[]): Promise<void> {
    const slots = new Semaphore(MAX_CONCURRENT_REQUESTS);
    this.progress.resume();
    const start = (write: StagedWrite) =>
      new Promise<void>((goOn) => {
        const done = this.persist(write, goOn).catch((error: unknown) => void this.errors.push(error));
        this.running.push(done.finally(goOn));
      });
    // Once time has run out, those that have not begun have nothing of their own to report.
    await Promise.allSettled(writes.map((write) => slots.run(this.session.signal, () => start(write))));
    if (this.errors.length || this.session.signal.aborted) await this.finish(true);
  }

  /** Waits for the writes that are left, and throws what has failed. */
  async finish(hasFailed = false): Promise<void> {
    if (hasFailed) this.giveUp.abort();
    await Promise.all(this.running);
    throwAll([...new Set(this.errors)]);
    this.session.signal.throwIfAborted();
  }

  private async persist({object, context, write}: StagedWrite, goOn: () => void): Promise<void> {
    const stop = new AbortController();
    const unsubscribe = [onAbort(this.session.signal, () => stop.abort(this.session.signal.reason))];
    let webhookFailure: Error | undefined;
    const onRetry = (error?: Error) => {
      this.session.onRetry?.(error);
      if (!error || !isWebhookDown(error)) return;
      if (!webhookFailure && this.ownWebhooks.has(WORDING.webhookDown.exec(error.message)?.[1])) {
        unsubscribe.push(onAbort(this.giveUp.signal, () => stop.abort(error)));
        goOn();
      }
      webhookFailure = error;
    };
    const session = {...this.session, signal: stop.signal, onRetry};
    // A definition that was just written takes a moment to be in force, and its new fields must not be dropped meanwhile.
    const first = builtInKind(object) ? session : {...session, fieldValidation: undefined};
    const attempt = async (inner: Session): Promise<void> => {
      try {
        await write(inner);
      } catch (error) {
        // The client gives up on a webhook after a minute, and its image may take longer to arrive.
        if (!(error instanceof ApiError && isWebhookDown(error))) throw error;
        await sleep(WEBHOOK_PAUSE_MS, session.signal);
        return attempt(inner);
      }
    };
    try {
      await awaitingPrerequisites(refIn(object).api, context, this.progress, session, () => attempt(first)).catch(
        (error: unknown) =>
          session.fieldValidation && first !== session && hasStatus(error, 400, 422)
            ? attempt(session)
            : Promise.reject(error),
      );
    } catch (error) {
      const isWaiting = error instanceof Timeout && webhookFailure;
      throw explainRefusal(isWaiting ? new Timeout(error.limit, webhookFailure?.message) : error, context);
    } finally {
      unsubscribe.forEach((end) => end());
    }
  }
}
