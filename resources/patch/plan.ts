// The plan of a patch.
import {checkOnServer, dryRun} from '../../provider/engine/writes/dry-run.ts';
import {explainFailure, withErrorContext} from '../../provider/engine/session/failures.ts';
import {kindIfServed} from '../../provider/engine/reads/live.ts';
import {isPlannedAnew} from '../../provider/engine/replacement/checks.ts';
import {schemaIfAny} from '../../provider/engine/reads/schemas.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {withoutNotes} from '../../provider/engine/patch/earlier/notes.ts';
import {editsOf, type PatchEdit, type PatchTarget} from '../../provider/engine/patch/fields/edits.ts';
import {formatKeyedPath, foundAt} from '../../provider/objects/keyed-path.ts';
import {currentRecord} from '../../provider/engine/patch/fields/notes.ts';
import {patchesAt} from '../../provider/engine/patch/fields/owners.ts';
import {isIntact, isSatisfied, patchKey} from '../../provider/engine/patch/fields/record.ts';
import {revise} from '../../provider/engine/patch/fields/revise.ts';
import {sendRevision} from '../../provider/engine/patch/fields/send.ts';
import {HIDDEN_IN_PATCH, SENSITIVE} from '../../provider/engine/patch/fields/shown.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {
  DEFAULT_NAMESPACE,
  describeRef,
  refTo,
  type NamedRef,
  type ObjectRef,
} from '../../provider/objects/reference.ts';
import {valueAt} from '../../provider/schema/state.ts';
import {stringifyExactly} from '../../provider/support/exact-json.ts';
import {sameJson, type Json} from '../../provider/support/json.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {Change, Plan} from '../../provider/terraform/provider.ts';
import {hasUnknown, sameValue, UNKNOWN, type Path, type State} from '../../provider/terraform/value.ts';
import {fieldFactsFor} from '../kinds.ts';
import {targetOf} from '../shared/kind-arguments.ts';
import {refuseClashes, resourceToken} from './clashes.ts';
import {explainPatchRefusal, immutableAdvice, immutableFields, refuseUnknownFields} from './refusals.ts';
import {errorContextOf, hiddenIn, patchOf, secretsOf, shownIn, trackingOf} from './state.ts';

const TARGET = [['api_version'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];
const OPTIONS = ['metadata', 'restore', 'force', 'sensitive_fields', 'show_values', 'wait', 'timeouts'];
const LONGEST_SHOWN = 1000;

type Seen = Pick<PatchTarget, 'schema'> & {ref?: ObjectRef; live?: KubeObject};

function changedTarget(prior: State, config: State): Path[] {
  const at = (state: State, names: string[]) => valueAt(state, ...names) || DEFAULT_NAMESPACE;
  return TARGET.filter((names) => !sameValue(at(prior, names), at(config, names))).map(([first = '', second]) =>
    second && !hasUnknown(config.metadata) ? [first, 0, second] : [first],
  );
}

export async function planPatch({prior, config, private: bytes}: Change, session: Session): Promise<Plan> {
  const [named, tracking, token] = [targetOf(config), trackingOf(prior), resourceToken(bytes)];
  const planned = {state: {...config, tracking: UNKNOWN}, private: token};
  const replace = prior ? changedTarget(prior, config) : [];
  if (replace.length || TARGET.some((names) => valueAt(config, ...names) === UNKNOWN)) return {...planned, replace};

  const isAnew = isPlannedAnew(named, session);
  if (prior && tracking && !hasUnknown(config.patch) && sameJson(patchOf(prior), patchOf(config))) {
    refuseClashes(named, tracking.record.fields, token, session);
    const isSame = !isAnew && !tracking.unfinished && OPTIONS.every((name) => sameValue(prior[name], config[name]));
    return isSame ? {state: prior, private: token} : planned;
  }

  const context = errorContextOf('patch', config, prior);
  await withErrorContext(context, async () => {
    const {ref, live, schema} = await lookAt(named, !prior, isAnew, session);
    const target = {api: named.api, schema, live};
    const edits = editsOf(patchOf(config), target);
    refuseClashes(named, edits, token, session);
    // The same apply may upgrade a custom kind's definition.
    if (builtInKind(named.api)) refuseUnknownFields(edits, target, context);
    if (ref && live && !isAnew && !session.diagnostics.failed)
      await preview(ref, live, edits, {prior, config}, session);
  });
  return planned;
}

/** What the cluster says of the object. The same apply may yet make the cluster or grant access, so a new patch does without. */
async function lookAt(named: NamedRef, isNew: boolean, isAnew: boolean, outer: Session): Promise<Seen> {
  if (outer.offline) return {};
  const session: Session = {...outer, retry: isNew ? 'short' : outer.retry};
  const warn = (cause: string) =>
    session.diagnostics.warn(`The plan cannot show what the patch overwrites in ${describeRef(named)}`, cause);
  try {
    const api = await kindIfServed(named.api, session);
    const ref = api && refTo(api, named.name, named.namespace);
    const [live, schema] = ref ? await Promise.all([session.client.get(ref, session), schemaIfAny(api, session)]) : [];
    if (!live && !isAnew)
      warn(
        `The cluster has no such ${api ? 'object' : `kind in ${named.api.apiVersion}`} yet. The apply waits for it.`,
      );
    return {ref, live, schema};
  } catch (error) {
    const explained = explainFailure(error, {action: 'read'});
    if (!isNew || session.signal.aborted || !(explained instanceof Problem)) throw error;
    warn(explained.detail);
    return {};
  }
}

async function preview(
  ref: ObjectRef,
  found: KubeObject,
  edits: PatchEdit[],
  {prior, config}: Change,
  session: Session,
) {
  const [live, key] = [withoutNotes(found), patchKey(patchOf(config))];
  const context = errorContextOf('patch', config, prior, live);
  const record = currentRecord(found, key, trackingOf(prior)?.record);
  const change = {edits, planned: prior ? patchOf(prior) : undefined, restore: config.restore !== false};
  const revision = revise(live, {...change, fieldFacts: await fieldFactsFor(ref.api)}, record);
  // The diff of `patch` shows what a field of this patch holds now, and another patch's value may be a sensitive one.
  const isShown = ({at}: PatchEdit) =>
    record.fields.some((field) => sameJson(field.at, at) && (prior || isIntact(field, live)));
  const overwritten = revision.taken.filter(
    (edit) => !isShown(edit) && foundAt(live, edit.at) !== undefined && !isSatisfied(edit, live),
  );
  const isHidden = (edit: PatchEdit) =>
    hasUnknown(config.sensitive_fields) || hiddenIn(config)(edit) || patchesAt(live, edit.at).length > 0;
  const shown = shownIn(config, isHidden);
  warnOfOverwritten(ref, overwritten, (edit) => quoted(shown(edit, foundAt(live, edit.at) ?? null)), session);

  if (hasUnknown(config) || secretsOf(config, prior).length) return;
  const send = (short: Session) => sendRevision({ref, key}, found, revision, short, {dryRun: true});
  const immutable = await immutableFields(ref.api, live, revision.object);
  if (!immutable.length) return checkOnServer({verb: 'update', ref, context}, session, send);
  const result = await dryRun('update', ref, session, send);
  if (result.outcome === 'refused') throw explainPatchRefusal(result.error, context, immutableAdvice(immutable));
}

function quoted(value: Json): string {
  if (value === HIDDEN_IN_PATCH || value === SENSITIVE) return value;
  const text = stringifyExactly(value);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}… (${text.length} characters)` : text;
}

/** As an attribute, a value that changed between plan and apply would make Terraform stop at an inconsistent plan. */
function warnOfOverwritten(
  ref: ObjectRef,
  edits: PatchEdit[],
  shown: (edit: PatchEdit) => string,
  {diagnostics}: Session,
): void {
  const [first] = edits;
  if (!first) return;
  // Terraform folds warnings that share a summary, and no two patches share a field.
  const fields = formatKeyedPath(first.at) + (edits.length > 1 ? ` and ${edits.length - 1} more` : '');
  const lines = edits.map((edit) => `  ${formatKeyedPath(edit.at)} = ${shown(edit)}`);
  diagnostics.warn(`The patch overwrites ${fields} in ${describeRef(ref)}`, `Before the patch:\n${lines.join('\n')}`);
}
