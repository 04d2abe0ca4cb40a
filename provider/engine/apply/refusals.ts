// Says why the server refused a manifest.
import {ApiError, each, says} from '../../kube/index.ts';
import {formatApiPath} from '../../objects/path.ts';
import {redact} from '../../support/redact.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {ownershipConflicts} from '../writes/conflicts.ts';
import {explainFailure, hasReason, unknownField, type ErrorContext} from '../session/failures.ts';

const REPLACE_HINT = "\n\nTo delete the object and create it anew, apply with -replace and this resource's address.";

export function explainRefusal(error: unknown, context: ErrorContext): unknown {
  const [summary, whole] = [`Cannot ${context.action}`, context.locate?.([])];
  const contested = ownershipConflicts(error);
  if (contested.length) {
    const lines = contested.map(({field = '', message}) => {
      const manager = /"(?:[^"\\]|\\.)*"/.exec(message)?.[0] ?? 'another manager';
      return `  ${field.replace(/^\./, '')} is owned by ${manager}`;
    });
    const detail =
      `Other field managers have set fields of the manifest to other values:\n\n${lines.join('\n')}\n\n` +
      'To overwrite them, set force_conflicts = true in the field_manager block. To leave them, remove them from the ' +
      'manifest. A field in computed_fields is left only while the manifest does not change it.';
    return new Problem(summary, redact(detail, context.secrets), whole);
  }
  const message = error instanceof ApiError ? error.message : '';
  const unknown = [...message.matchAll(each('undeclaredField'))].map(
    ([, field = '']) =>
      new Problem(summary, redact(`${formatApiPath(whole ?? [])}: ${unknownField(field)}`, context.secrets), whole),
  );
  if (unknown.length) return new AggregateError(unknown);
  const explained = explainFailure(error, context);
  if (!(explained instanceof Problem) || !hasReason(error, 'Invalid') || !says(message, 'immutable')) return explained;
  return new Problem(explained.summary, explained.detail + REPLACE_HINT, explained.path);
}
