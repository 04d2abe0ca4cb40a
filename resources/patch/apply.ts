// The create, update and delete of a patch.
import {awaitObject} from '../../provider/engine/waits/await-object.ts';
import {reportWarnings, withErrorContext} from '../../provider/engine/session/failures.ts';
import {inServedVersion} from '../../provider/engine/reads/live.ts';
import {schemaOf} from '../../provider/engine/reads/schemas.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {RETRY_CONSEQUENCE, waitUntilReady} from '../../provider/engine/waits/wait.ts';
import {withoutNotes} from '../../provider/engine/patch/earlier/notes.ts';
import {withoutPlaceholders} from '../../provider/engine/patch/fields/drift.ts';
import {editsOf} from '../../provider/engine/patch/fields/edits.ts';
import {formatKeyedPath, foundAt, schemaPath} from '../../provider/objects/keyed-path.ts';
import {emptyRecord, patchKey} from '../../provider/engine/patch/fields/record.ts';
import {revise} from '../../provider/engine/patch/fields/revise.ts';
import {writeFields, type FieldsWritten} from '../../provider/engine/patch/fields/write.ts';
import {hasStatus, isRefusal, says} from '../../provider/kube/index.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {describeRef, type ObjectRef} from '../../provider/objects/reference.ts';
import {includes} from '../../provider/objects/spelling.ts';
import {isBlank} from '../../provider/schema/state.ts';
import {timeLimit} from '../../provider/schema/timeouts.ts';
import {redact} from '../../provider/support/redact.ts';
import type {State} from '../../provider/terraform/value.ts';
import {fieldFactsFor} from '../kinds.ts';
import {targetOf} from '../shared/kind-arguments.ts';
import {TIMEOUT_MINUTES} from './arguments.ts';
import {explainPatchRefusal, immutableAdvice, immutableFields, refuseUnknownFields} from './refusals.ts';
import {errorContextOf, formatTracking, patchOf, readinessCheckOf, trackingOf} from './state.ts';

const TAINT_CONSEQUENCE =
  'The patch is in the cluster and in state. Terraform marks it tainted, so the next apply undoes it and makes it anew.';
const RESTORE_ADVICE = 'To leave the values as they are, apply restore = false first.';

export function applyPatch(prior: State | null, planned: State, outer: Session): Promise<State> {
  const context = errorContextOf('patch', planned, prior);
  const onWarning = reportWarnings(outer.diagnostics, context.secrets);
  const limit = timeLimit(planned, prior ? 'update' : 'create', TIMEOUT_MINUTES);
  return withErrorContext(context, () =>
    withTimeLimit(limit, {...outer, onWarning}, async (session) => {
      for (;;) {
        const {ref, live} = await awaitObject(targetOf(planned), session);
        const result = await write(ref, live, prior, planned, session);
        if (!result) continue;
        warnOfOverruled(ref, result, session);
        const until = readinessCheckOf(planned);
        const consequence = prior ? RETRY_CONSEQUENCE : TAINT_CONSEQUENCE;
        const {problem} = until ? await waitUntilReady(ref, result.stored, {until, consequence}, session) : {};
        if (problem) session.diagnostics.error(problem.summary, redact(problem.detail, context.secrets));
        const {record} = result.written;
        return {...planned, tracking: formatTracking({record, unfinished: Boolean(problem && prior)})};
      }
    }),
  );
}

async function write(ref: ObjectRef, first: KubeObject, prior: State | null, planned: State, session: Session) {
  const [record, context] = [trackingOf(prior)?.record, errorContextOf('patch', planned, prior, first)];
  const {prior: seen, planned: patch} = withoutPlaceholders(
    prior ? patchOf(prior) : {},
    patchOf(planned),
    record?.fields,
  );
  const [key, schema] = [patchKey(patch), await schemaOf(ref.api, session)];
  const edits = (live: KubeObject) => editsOf(patch, {api: ref.api, schema, live});
  refuseUnknownFields(edits(first), {api: ref.api, schema}, context);
  const change = {
    ref,
    schema,
    fieldFacts: await fieldFactsFor(ref.api),
    key,
    edits,
    planned: prior ? seen : undefined,
    restore: planned.restore !== false,
    force: planned.force === true,
  };
  try {
    return await writeFields(change, record, session);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const {object} = revise(first, {edits: edits(first), restore: false}, emptyRecord(key));
    const immutable = error.status === 422 ? await immutableFields(ref.api, first, object) : [];
    // A value that the server cannot decode is refused without its field.
    const isUnplaced = error.causes.some(({field}) => field === 'patch') && !says(error.message, 'unknownField');
    const fields = edits(first).map(({at}) => formatKeyedPath(at));
    const advice = isUnplaced ? `The patch sets ${fields.join(', ')}.` : immutableAdvice(immutable);
    throw explainPatchRefusal(error, context, advice);
  }
}

function warnOfOverruled(ref: ObjectRef, {stored, revision}: FieldsWritten, {diagnostics}: Session): void {
  const overruled = revision.taken.filter(({at, value}) => {
    const found = foundAt(withoutNotes(stored), at);
    if (value === undefined) return found !== undefined;
    // The server does not store an empty value.
    return found === undefined ? !isBlank(value) : !includes(found, value, schemaPath(at));
  });
  if (!overruled.length) return;
  diagnostics.warn(
    `The cluster changed a value of ${describeRef(ref)}`,
    `The server or an admission webhook answered the patch with something else in ${overruled.map(({at}) => formatKeyedPath(at)).join(', ')}. ` +
      'Plans treat that as what the patch asks for.',
    ['patch'],
  );
}

export async function deletePatch(state: State, outer: Session): Promise<void> {
  const [record, context] = [trackingOf(state)?.record, errorContextOf('undo the patch of', state, state)];
  if (!record) return;
  const fieldFacts = await fieldFactsFor(targetOf(state).api);
  const change = {key: record.key, fieldFacts, edits: () => [], restore: state.restore !== false};
  await withErrorContext(context, () =>
    withTimeLimit(timeLimit(state, 'delete', TIMEOUT_MINUTES), outer, (session) =>
      inServedVersion(targetOf(state), session, (ref) => writeFields({...change, ref}, record, session)),
    ).catch((error: unknown) =>
      Promise.reject(hasStatus(error, 400, 422) ? explainPatchRefusal(error, context, RESTORE_ADVICE) : error),
    ),
  );
}
