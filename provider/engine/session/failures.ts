// Turns what the client throws into errors that name the object, the attribute and the cause.
import {
  ApiError,
  ConfigError,
  each,
  GATEWAY_FAILURES,
  KindNotServedError,
  says,
  UncertainCreateError,
  UnreachableError,
  WORDING,
} from '../../kube/index.ts';
import {formatApiPath, refusedPath, type FieldPath} from '../../objects/path.ts';
import {describeRef, idInCluster, type NamedRef} from '../../objects/reference.ts';
import {redact} from '../../support/redact.ts';
import {DEPRECATED, Diagnostics, Problem} from '../../terraform/diagnostics.ts';
import {formatPath, type Path} from '../../terraform/value.ts';
import {Timeout} from './time-limit.ts';

export interface ErrorContext {
  /** Completes "Cannot …", such as `create Pod "default/web"`. */
  action: string;
  /** The HCL path for a field as the API names it. */
  locate?(apiPath: FieldPath): Path;
  secrets?: readonly string[];
}

/** A failure of the connection itself, which says nothing about the object. */
export class ConnectionProblem extends Problem {}

const LONGEST_MATTER = 80;

export function explainFailure(error: unknown, context: ErrorContext): unknown {
  const summary = `Cannot ${context.action}`;
  if (error instanceof Timeout) return new Problem(summary, redact(error.detail, context.secrets));
  if (error instanceof UnreachableError || error instanceof ConfigError)
    return Object.assign(new ConnectionProblem(summary, error.message), {cause: error});
  if (error instanceof KindNotServedError || error instanceof UncertainCreateError)
    return new Problem(summary, error.message);
  if (!(error instanceof ApiError)) return error;
  if (GATEWAY_FAILURES.includes(error.status))
    return new ConnectionProblem(summary, redact(error.message, context.secrets));

  const problems = findings(error).map(({field, text}) => {
    const path = field ? context.locate?.(refusedPath(field)) : undefined;
    const subject = path?.length ? formatPath(path) : field;
    return new Problem(summary, redact(subject ? `${subject}: ${text}` : text, context.secrets), path);
  });
  return problems.length === 1 ? problems[0] : new AggregateError(problems);
}

/** Runs work, and explains its failure. */
export async function withErrorContext<T>(context: ErrorContext, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw explainFailure(error, context);
  }
}

function findings(error: ApiError): {field?: string; text: string}[] {
  // The server gives unknown fields in prose only, and may quote the whole object around them.
  const strict = error.message.split(WORDING.strictDecoding).slice(1).at(-1) ?? '';
  const unknown = [...strict.matchAll(each('unknownField'))];
  if (unknown.length) return unknown.map(([, field = '']) => ({field, text: unknownField(field)}));
  const causes = error.status === 422 ? error.causes.filter(({field}) => field) : [];
  if (!causes.length) return [{text: error.message}];
  return causes.map(({field, message}) =>
    field === 'patch' ? {text: message.replace(/^Invalid value: ".*": /s, '')} : {field, text: message},
  );
}

/** The `import` block that a message offers. */
export function importBlockFor(type: string, id: string, cluster: string | undefined): string {
  const fullId = JSON.stringify(idInCluster(id, cluster));
  return `  import {\n    to = ${type}.NAME\n    id = ${fullId}\n  }`;
}

export const alreadyExists = (ref: NamedRef, type: string, id: string, cluster?: string): Problem =>
  new Problem(
    `${describeRef(ref)} already exists`,
    `It was left untouched. To manage it with this resource, import it:\n\n${importBlockFor(type, id, cluster)}`,
  );

/** `action` completes "Cannot …". */
export const noSuchObject = (action: string, path?: Path): Problem =>
  new Problem(`Cannot ${action}`, 'The cluster has no such object.', path);

/** Whether a webhook or an admission policy refused, as against the API's own validation. */
export const isPolicyDenial = ({message}: ApiError): boolean => says(message, 'deniedByPolicy', 'deniedByWebhook');

/** Terraform folds warnings that share a summary, so that has the matter, and the detail its particulars. */
export function clusterWarning(text: string): [summary: string, detail: string] {
  if (says(text, 'deprecated')) return [DEPRECATED, text];
  const general = text.replace(/"(?:[^"\\]|\\.)*"/g, '"…"').replace(/\[[^\]]*\]/g, '');
  // The field and its value come first, and an explanation follows the first clause.
  const [matter = ''] = general.replace(/^(\S+: )+/, '').split(/[:;,.] | \(/);
  const short = matter.length > LONGEST_MATTER ? matter.slice(0, LONGEST_MATTER).replace(/ \S*$/, '…') : matter;
  return [`The cluster warns: ${short || 'see below'}`, text];
}

/** A session's `onWarning`. */
export const reportWarnings =
  (diagnostics: Diagnostics, secrets?: readonly string[]) =>
  (text: string): void =>
    diagnostics.warn(...clusterWarning(redact(text, secrets)));

export const fieldDropped = (ref: NamedRef, field: FieldPath, path?: Path): Problem =>
  new Problem(
    `The cluster would drop a field of ${describeRef(ref)}`,
    `It does not store ${formatApiPath(field)}: it is too old for the field, or the field's feature gate is off. Nothing was written.`,
    path,
  );

export const unknownField = (field: string) =>
  `the cluster does not know the field ${field}. It is misspelled, or the cluster is too old for it.`;

export const hasReason = (error: unknown, reason: string): error is ApiError =>
  error instanceof ApiError && error.reason === reason;
