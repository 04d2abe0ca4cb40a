// Says which field of a patch the server does not know, or will not change.
import {explainFailure, unknownField, type ErrorContext} from '../../provider/engine/session/failures.ts';
import type {PatchEdit, PatchTarget} from '../../provider/engine/patch/fields/edits.ts';
import {formatKeyedPath, schemaPath} from '../../provider/objects/keyed-path.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {immutableFieldsIn} from '../../provider/objects/immutability.ts';
import {formatApiPath} from '../../provider/objects/path.ts';
import type {KindName} from '../../provider/objects/reference.ts';
import type {JsonObject} from '../../provider/support/json.ts';
import {mapProblems, Problem} from '../../provider/terraform/diagnostics.ts';
import {fieldFactsFor} from '../kinds.ts';

/** The server cannot object to a misspelled removal, since nothing is sent for it. A custom object's other fields are left to it. */
export function refuseUnknownFields(
  edits: readonly PatchEdit[],
  {api, schema}: PatchTarget,
  {action}: ErrorContext,
): void {
  const isJudged = ({at, value}: PatchEdit) => builtInKind(api) || (value === undefined && at[0] !== 'metadata');
  const problems = edits.filter(isJudged).flatMap(({at, source}) => {
    const depth = schema?.firstUnknownStep(schemaPath(at));
    if (depth === undefined) return [];
    const path = ['patch', ...source.slice(0, depth + 1)];
    const detail = `${formatApiPath(path)}: ${unknownField(formatKeyedPath(at.slice(0, depth + 1)))}`;
    return [new Problem(`Cannot ${action}`, detail, path)];
  });
  if (problems.length) throw new AggregateError(problems);
}

/** By the kind's declaration. The server often names no more than `spec`. */
export async function immutableFields(api: KindName, live: JsonObject, patched: JsonObject): Promise<string[]> {
  const facts = (await fieldFactsFor(api)) ?? [];
  return immutableFieldsIn(facts, {before: live, after: patched, live})
    .changes.filter(({reason}) => reason !== 'ineffective')
    .map(({path}) => formatApiPath(path));
}

/** The server's refusal, pointed at `patch` and with a word of advice. */
export const explainPatchRefusal = (error: unknown, context: ErrorContext, advice: string): unknown =>
  mapProblems(
    explainFailure(error, context),
    ({summary, detail}) => new Problem(summary, [detail, advice].filter(Boolean).join('\n\n'), ['patch']),
  );

export const immutableAdvice = (fields: readonly string[]): string =>
  fields.length ? `${fields.join(', ')} cannot be changed in place, and a patch never replaces its object.` : '';
