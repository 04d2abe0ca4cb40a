// Runs a release's hooks as Helm does: one at a time, by weight and then by name.
import type {PlannedHook} from '../engine/bundle/changes/changes.ts';
import {Masking} from '../engine/bundle/masking.ts';
import {warningsAbout} from '../engine/bundle/members.ts';
import type {Hiding} from '../engine/bundle/options.ts';
import {Printing} from '../engine/bundle/printing.ts';
import {withErrorContext} from '../engine/session/failures.ts';
import {inServedVersion, resolveRef, type Found} from '../engine/reads/live.ts';
import {describeLost, lostFrom} from '../engine/replacement/narrowing.ts';
import {placedAt} from '../engine/writes/post.ts';
import type {Session} from '../engine/session/session.ts';
import {withTimeLimit} from '../engine/session/time-limit.ts';
import {deleteAndWait, waitUntilReady} from '../engine/waits/wait.ts';
import {builtInKind, isDefinition} from '../objects/built-in.ts';
import {hasNonce} from '../objects/managers.ts';
import type {KubeObject} from '../objects/object.ts';
import {failed, readinessOf, READY, waiting, type Readiness} from '../objects/readiness.ts';
import {describeRef, refIn, type NamedRef} from '../objects/reference.ts';
import {renderedObject} from '../objects/rendered.ts';
import {digest} from '../support/digest.ts';
import {dig, objectOf, textIn} from '../support/json.ts';
import {redact} from '../support/redact.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {log} from '../terraform/log.ts';
import {manifestsInFile} from './manifest.ts';
import {MANAGER} from './owner.ts';
import {agreed} from './random.ts';
import type {Hook, Release} from './record.ts';

export type HookEvent = `${'pre' | 'post'}-${'install' | 'upgrade' | 'rollback' | 'delete'}`;
type Policy = 'before-hook-creation' | 'hook-succeeded' | 'hook-failed';

export interface HookOptions {
  /** For each hook. */
  timeLimitMs: number;
  hiding: Hiding;
}

export const hooksFor = (hooks: readonly Hook[] | undefined, event: HookEvent): Hook[] =>
  (hooks ?? [])
    .filter(({events}) => events?.includes(event))
    .sort((a, b) => (a.weight ?? 0) - (b.weight ?? 0) || Number(a.name > b.name) - Number(a.name < b.name));

/** The hooks that an install or an upgrade runs, with unknown values where two renders differ. */
export function plannedHooks(
  operation: 'install' | 'upgrade',
  release: Release,
  second: Release | undefined,
  runsHooks: boolean,
): PlannedHook[] {
  const objectsOf = ({hooks}: Release, event: HookEvent) =>
    hooksFor(hooks, event).flatMap(({manifest, path}) =>
      manifestsInFile(manifest, path).map((it) => renderedObject(it.manifest)),
    );
  return (runsHooks ? ([`pre-${operation}`, `post-${operation}`] as const) : []).flatMap((event) => {
    const others = second && objectsOf(second, event);
    return objectsOf(release, event).map((object, i) => {
      const {apiVersion, kind} = object;
      const known = objectOf(agreed(object, others?.[i]));
      return {event, object: {...known, apiVersion, kind, metadata: objectOf(known.metadata)}};
    });
  });
}

const policiesOf = ({delete_policies: given}: Hook) => (given?.length ? given : ['before-hook-creation']);

/** A definition is never deleted, since its objects would go with it. */
export const deletesOn = (hook: Hook, policy: Policy): boolean =>
  hook.kind !== 'CustomResourceDefinition' && policiesOf(hook).includes(policy);

function podEnded(pod: KubeObject): Readiness {
  const phase = dig(pod, 'status', 'phase') ?? 'Pending';
  if (phase === 'Failed') return failed('It ended with a failure');
  return phase === 'Succeeded' ? READY : waiting(`it is ${phase}`);
}

const WAITS: Readonly<Record<string, (object: KubeObject) => Readiness>> = {
  Pod: podEnded,
  Job: readinessOf,
  CustomResourceDefinition: readinessOf,
};

interface Made {
  hook: Hook;
  ref: NamedRef;
  uid?: string;
}

/** Notes each run, and the policies that it had, in the hook, as Helm does for the record. */
export async function runHooks(
  release: Release,
  event: HookEvent,
  options: HookOptions,
  session: Session,
): Promise<void> {
  const limited = (work: (session: Session) => Promise<void>) => withTimeLimit(options.timeLimitMs, session, work);
  const made: Made[] = [];
  const clear = async (policy: Policy, which: Made[]) => {
    for (const {ref, uid} of which.filter(({hook}) => deletesOn(hook, policy)))
      await withErrorContext({action: `delete the ${event} hook ${describeRef(ref)}`}, () =>
        limited((inner) => remove(ref, uid, inner)),
      );
  };
  const clearAfter = async (failed: Hook) => {
    await clear(
      'hook-failed',
      made.filter(({hook}) => hook === failed),
    );
    await clear(
      'hook-succeeded',
      made.filter(({hook}) => hook !== failed),
    );
  };
  for (const hook of hooksFor(release.hooks, event)) {
    const started = new Date().toISOString();
    hook.delete_policies = policiesOf(hook);
    const end = (phase: string) =>
      (hook.last_run = {started_at: started, completed_at: new Date().toISOString(), phase});
    try {
      for (const {manifest} of manifestsInFile(hook.manifest, hook.path))
        await limited((inner) =>
          runHook({release, event, hook, object: renderedObject(manifest), made}, options, inner),
        );
      end('Succeeded');
    } catch (error) {
      end('Failed');
      if (!session.signal.aborted) await clearAfter(hook).catch((more: unknown) => session.diagnostics.caught(more));
      throw error;
    }
  }
  await clear('hook-succeeded', made.toReversed());
}

async function remove(named: NamedRef, uid: string | undefined, session: Session): Promise<void> {
  await inServedVersion(named, session, (ref) => deleteAndWait(ref, {uid, propagation: 'Background'}, session));
}

/** Helm 4 applies a hook over the one that its policy has kept. A definition is never narrowed that way. */
async function rewrite({ref, live}: Found, object: KubeObject, session: Session): Promise<KubeObject> {
  const lost = isDefinition(live) ? lostFrom(live, object) : [];
  if (!lost.length)
    return session.client.apply(ref, placedAt(object, ref), {...session, fieldManager: MANAGER, force: true});
  session.diagnostics.warn(
    'A CRD stays as it is',
    `The hook ${describeRef(ref)} is not written, since it would lose ${describeLost(lost)}.`,
  );
  return live;
}

async function runHook(
  {
    release,
    event,
    hook,
    object,
    made,
  }: {release: Release; event: HookEvent; hook: Hook; object: KubeObject; made: Made[]},
  options: HookOptions,
  session: Session,
): Promise<void> {
  const named = {...refIn(object), namespace: refIn(object).namespace ?? release.namespace};
  const printing = new Printing(new Masking(options.hiding, ''), []);
  const secrets = printing.secretsOf({object});
  const nonce = digest([release.namespace, release.name]).replaceAll('-', '_');
  const until = WAITS[builtInKind(object)];
  log('info', `Running the ${event} hook ${describeRef(named)}`);
  await withErrorContext({action: `run the ${event} hook ${describeRef(named)} of ${hook.path}`, secrets}, async () => {
    const requested = await resolveRef(named, session);
    const live = requested.name ? await session.client.get(requested, session) : undefined;
    const writing = {...session, onWarning: warningsAbout({object}, printing, session)};
    const how = {...writing, nonce: requested.name ? nonce : undefined};
    // A Job or Pod that an earlier run of ours left behind would otherwise stop every later one.
    const isLeftOver = live && hasNonce(live, nonce) && until && !isDefinition(live);
    const isCleared = live && (isLeftOver || deletesOn(hook, 'before-hook-creation'));
    if (isCleared) await remove(requested, live.metadata.uid, session);
    const isKept =
      live && !isCleared && (isDefinition(live) || textIn(live, 'metadata', 'annotations', 'helm.sh/hook'));
    const created = isKept
      ? await rewrite({ref: requested, live}, object, writing)
      : await session.client.create(requested.api, placedAt(object, requested), how);
    const ref = {...requested, name: created.metadata.name ?? ''};
    made.push({hook, ref, uid: created.metadata.uid});
    const {problem} = until ? await waitUntilReady(ref, created, {until, consequence: ''}, session) : {};
    if (problem) throw new Problem(`The ${event} hook ${problem.summary}`, redact(problem.detail, secrets));
  });
}
