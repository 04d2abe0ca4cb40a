import type {KubeObject} from '../objects/object.ts';
import type {ApiKind, ObjectRef} from '../objects/reference.ts';

export type {ApiKind, KubeObject, ObjectRef};

export interface ServedKind extends ApiKind {
  verbs: string[];
}

export interface CallOptions {
  signal: AbortSignal;
  /** Receives the text of each Warning header. */
  onWarning?: (text: string) => void;
  /** Told of each failure that is about to be retried, and with nothing once a request gets through. */
  onRetry?: (error?: Error) => void;
  /**
   * `short` does not wait for what is down: a server that this run has never reached, an aggregated API or a webhook.
   * Throttling, a slow answer and a restart are waited for all the same.
   */
  retry?: 'short';
}

export interface WriteOptions extends CallOptions {
  dryRun?: boolean;
  fieldManager?: string;
  /** For a create that is to be recognised later: names its field manager, in place of a random one. */
  nonce?: string;
  fieldValidation?: 'Strict' | 'Warn' | 'Ignore';
}

export interface RemoveOptions extends CallOptions {
  uid?: string;
  /** Fails with a conflict if the object has changed since. */
  resourceVersion?: string;
  propagation?: 'Foreground' | 'Background' | 'Orphan';
}

export interface ListOptions extends CallOptions {
  /** Every namespace when unset. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** For a caller that needs less than a full page. */
  pageSize?: number;
  metadataOnly?: boolean;
}

export interface WatchOptions extends CallOptions {
  /** A state already known, such as a write's answer, which saves the first list. */
  from?: KubeObject;
}

export interface KindWatchOptions extends ListOptions {
  /** Reads the objects of interest one by one, for credentials that may not list or watch them. */
  poll(signal: AbortSignal): Promise<KubeObject[]>;
}

/** An object that a selector no longer matches is reported as deleted too. */
export type KindEvent = {type: 'listed'; objects: KubeObject[]} | {type: 'changed' | 'deleted'; object: KubeObject};

export type Log = (level: 'debug' | 'info' | 'warn', message: string) => void;

export interface Endpoint {
  server: URL;
  ca?: string;
  insecure: boolean;
  serverName?: string;
  proxy?: URL;
  compression: boolean;
}

export interface Credential {
  headers: Record<string, string | string[]>;
  certificate?: {cert: string; key: string};
  renewAt: number;
}
