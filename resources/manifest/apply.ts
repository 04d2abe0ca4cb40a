// The create or update of a manifest: write, wait, and make the new state.
import {createObject} from '../../provider/engine/apply/create.ts';
import {EMPTY_RECORD} from '../../provider/engine/apply/options.ts';
import {awaitingPrerequisites, type WriteProgress} from '../../provider/engine/apply/prerequisites.ts';
import {explainRefusal} from '../../provider/engine/apply/refusals.ts';
import {savedOwnership} from '../../provider/engine/apply/unsaved.ts';
import {updateObject} from '../../provider/engine/apply/update.ts';
import {alreadyExists, hasReason, reportWarnings} from '../../provider/engine/session/failures.ts';
import {resolveRef} from '../../provider/engine/reads/live.ts';
import {forgetDefinition, schemaIfAny} from '../../provider/engine/reads/schemas.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {RETRY_CONSEQUENCE, TAINT_CONSEQUENCE, waitUntilReady} from '../../provider/engine/waits/wait.ts';
import {newNonce} from '../../provider/kube/index.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {wantedBy} from '../../provider/objects/content.ts';
import {KindSchema} from '../../provider/objects/kind-schema.ts';
import {longId, refIn} from '../../provider/objects/reference.ts';
import {timeLimit} from '../../provider/schema/timeouts.ts';
import type {JsonObject} from '../../provider/support/json.ts';
import {redact} from '../../provider/support/redact.ts';
import {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {asDynamic, UNKNOWN_DYNAMIC} from '../../provider/terraform/dynamic.ts';
import {hasUnknown, type State} from '../../provider/terraform/value.ts';
import {TIMEOUT_MINUTES} from './arguments.ts';
import {blockedWritesOf} from './blocked-writes.ts';
import {completed, shownOf} from './object.ts';
import {errorContextOf, manifestOf, optionsOf, readinessCheckOf, updateOf} from './state.ts';
import {statusOf} from './status.ts';
import {formatTracking, trackingOf, type Tracking} from './tracking.ts';

export async function applyManifest(prior: State | null, planned: State, outer: Session): Promise<State> {
  const manifest = manifestOf(planned);
  const [wanted, options] = [wantedBy(manifest), optionsOf(planned, manifest)];
  const [ref, context, until] = [
    refIn(wanted),
    errorContextOf(prior, planned, wanted),
    readinessCheckOf(planned, manifest),
  ];
  // Kept apart, since the call may have been answered by the time that there is something to say.
  const diagnostics = new Diagnostics();
  const onWarning = reportWarnings(diagnostics, context.secrets);
  const stateWith = (object: JsonObject, tracking: Tracking, schema?: KindSchema): State => ({
    ...planned,
    object: completed(asDynamic(planned.object) ?? UNKNOWN_DYNAMIC, shownOf(object, planned, manifest, schema)),
    status: hasUnknown(planned.status) ? statusOf(object, planned) : planned.status,
    tracking: formatTracking(tracking),
  });

  // A create can be answered early only while it waits, so only a repeated attempt needs to leave its nonce on record.
  const nonce = newNonce();
  let attempts = 0;
  const write = async (session: Session) => {
    if (prior)
      return updateObject(await updateOf(prior, manifest), options, trackingOf(prior) ?? EMPTY_RECORD, session);
    return createObject(wanted, {...options, nonce: attempts++ ? nonce : undefined}, session);
  };

  async function writeAndWait(progress: WriteProgress, session: Session): Promise<State> {
    const written = await awaitingPrerequisites(ref.api, context, progress, session, () => write(session)).catch(
      async (error: unknown) => {
        if (prior || !hasReason(error, 'AlreadyExists')) throw explainRefusal(error, context);
        const existing = await resolveRef(ref, session);
        throw alreadyExists(existing, 'kubernetes_manifest', longId(existing), session.cluster);
      },
    );
    if (builtInKind(ref.api) === 'CustomResourceDefinition') forgetDefinition(written.ref.name, session);
    const schema = hasUnknown(planned.object) ? schemaIfAny(written.ref.api, session) : undefined;
    const consequence = prior ? RETRY_CONSEQUENCE : TAINT_CONSEQUENCE;
    const {object, problem} = until
      ? await waitUntilReady(written.ref, written.stored, {until, consequence}, session)
      : {object: written.stored};
    if (problem) diagnostics.error(problem.summary, redact(problem.detail, context.secrets));
    const saved = hasUnknown(planned.tracking)
      ? savedOwnership(manifest, written.stored, options.manager)
      : trackingOf(planned)?.saved;
    return stateWith(object, {...written.record, saved, unfinished: Boolean(problem && prior)}, await schema);
  }

  const limit = timeLimit(planned, prior ? 'update' : 'create', TIMEOUT_MINUTES);
  try {
    return await blockedWritesOf(outer).run({
      ref,
      cluster: outer.cluster,
      work: (progress) =>
        withTimeLimit(limit, {...outer, diagnostics, onWarning}, (session) => writeAndWait(progress, session)),
      // Nothing may rely on a name that is yet to be generated, or on a wait.
      earlyAnswer:
        prior || !ref.name || until
          ? undefined
          : () => stateWith(wanted, {...EMPTY_RECORD, createUnconfirmed: true, nonce}),
      said: diagnostics,
      diagnostics: outer.diagnostics,
    });
  } finally {
    for (const diagnostic of diagnostics.all) outer.diagnostics.add(diagnostic);
  }
}
