import {arrayOf, isObject, objectOf, type Json, type JsonObject} from '../support/json.ts';
import {redact} from '../support/redact.ts';
import {ApiError, hasStatus} from './errors.ts';
import {each, says, WORDING} from './wording.ts';

export const nonEmptyText = (value: Json | undefined): string | undefined =>
  typeof value === 'string' ? value : undefined;

export const isStatus = (body: Json | undefined): body is JsonObject => isObject(body) && body.kind === 'Status';

/** Removes from the server's words what they repeat of the request: whole objects, and a Secret's values. */
export function scrubber(path: string, sent: JsonObject | undefined): (text: string) => string {
  const values = (key: string) =>
    Object.values(objectOf(sent?.[key]))
      .filter((value) => value != null)
      .map(String);
  const decoded = (value: string) => Buffer.from(value, 'base64').toString();
  const secrets = /^\/api\/v1\/namespaces\/[^/]+\/secrets(\/|$)/.test(path)
    ? [...values('stringData'), ...values('data').flatMap((value) => [value, decoded(value)])]
    : [];
  return (text) => redact(text.replace(each('quotedObject'), 'Invalid value'), secrets);
}

/** The error for a Kubernetes Status. */
export function statusError(status: number, body: JsonObject, scrub: (text: string) => string = String): ApiError {
  const details = objectOf(body.details);
  const causes = arrayOf(details.causes).map(objectOf);
  return new ApiError(advise(status, scrub(nonEmptyText(body.message) ?? `HTTP ${status}`)), {
    status,
    reason: nonEmptyText(body.reason),
    causes: causes.map((cause) => ({
      field: nonEmptyText(cause.field),
      message: scrub(nonEmptyText(cause.message) ?? ''),
      reason: nonEmptyText(cause.reason),
    })),
    details: {name: nonEmptyText(details.name), kind: nonEmptyText(details.kind), group: nonEmptyText(details.group)},
  });
}

/** The error for an answer that is no Status, such as a proxy's page. Its body is never quoted. */
export function foreignError(status: number, call: string, contentType: string | undefined): ApiError {
  const type = contentType ? ` (${contentType.split(';')[0]})` : '';
  const message = `${call} was answered with HTTP ${status}${type}, which is not a Kubernetes answer. Check the address and any proxy.`;
  return new ApiError(advise(status, message), {status});
}

function advise(status: number, message: string): string {
  if (status === 401) return `The cluster refused the credentials, which may be wrong or expired: ${message}`;
  const [, verb, resource, group, namespace] = (status === 403 && WORDING.missingPermission.exec(message)) || [];
  if (!verb) return message;
  const inGroup = group ? `API group "${group}"` : 'the core API group';
  const scope = namespace ? `in namespace "${namespace}"` : 'cluster-wide';
  return `${message}\n\nGrant the verb "${verb}" on "${resource}" in ${inGroup}, ${scope}.`;
}

/** A refusal by RBAC, as against one by admission, which has the same status and reason. */
export const isMissingPermission = (error: unknown): boolean =>
  hasStatus(error, 403) && says(error.message, 'missingPermission');

/** The texts of a Warning header, in which Node has joined the repeats. */
export const warningsOf = (header: string | undefined): string[] =>
  [...(header ?? '').matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(([, text = '']) =>
    Buffer.from(text.replace(/\\(.)/g, '$1'), 'latin1').toString(),
  );
