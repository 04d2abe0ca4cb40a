import type {ApiKind} from './types.ts';

export interface StatusCause {
  field?: string;
  message: string;
  reason?: string;
}

export interface StatusDetails {
  name?: string;
  kind?: string;
  group?: string;
}

/** An HTTP answer that is not the success asked for. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;
  /** Status.reason; empty when the body is no Kubernetes Status. */
  readonly reason: string;
  readonly causes: StatusCause[];
  readonly details?: StatusDetails;

  constructor(
    message: string,
    answer: {status: number; reason?: string; causes?: StatusCause[]; details?: StatusDetails},
  ) {
    super(message);
    this.status = answer.status;
    this.reason = answer.reason ?? '';
    this.causes = answer.causes ?? [];
    this.details = answer.details;
  }
}

export class KindNotServedError extends Error {
  override readonly name = 'KindNotServedError';

  constructor(readonly api: Pick<ApiKind, 'apiVersion' | 'kind'>) {
    super(
      `The cluster does not serve ${api.kind} in ${api.apiVersion}. ` +
        'Check the API version and, for a custom resource, that its definition is installed.',
    );
  }
}

/** A network, TLS or proxy failure. */
export class UnreachableError extends Error {
  override readonly name = 'UnreachableError';
  /** Waiting will not help, as with a certificate that does not verify. */
  readonly permanent: boolean;
  /** The request certainly did not reach the server. */
  readonly unsent: boolean;

  constructor(message: string, facts: {permanent?: boolean; unsent?: boolean} = {}) {
    super(message);
    this.permanent = facts.permanent ?? false;
    this.unsent = facts.unsent ?? false;
  }
}

/** A mistake in the settings or a kubeconfig, or a failed exec plugin. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';
}

/** A create was sent, and whether it took effect could not be learned. */
export class UncertainCreateError extends Error {
  override readonly name = 'UncertainCreateError';
  readonly objectName: string;
  readonly namespace?: string;

  constructor(ref: {api: ApiKind; namespace?: string; name: string}, cause: unknown) {
    const where = ref.namespace ? ` in namespace "${ref.namespace}"` : '';
    super(
      `${ref.api.kind} "${ref.name}"${where} may have been created: the answer was lost and a check did not settle it. ` +
        `Look for it in the cluster, and import or delete it if it is yours. Cause: ${messageOf(cause)}`,
      {cause},
    );
    this.objectName = ref.name;
    this.namespace = ref.namespace;
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is ApiError =>
  error instanceof ApiError && statuses.includes(error.status);

/** The server, a policy or a webhook has judged the request, and would answer a repeat alike. */
export const isRefusal = (error: unknown): error is ApiError => hasStatus(error, 400, 403, 422);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Node's error code, such as ENOENT, or an empty string. */
export const codeOf = (error: unknown): string =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : '';
