import type {JsonObject} from '../support/json.ts';

export type OwnerReference = JsonObject & {
  apiVersion?: string;
  kind?: string;
  name?: string;
  uid?: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
};

export type ManagedFieldsEntry = JsonObject & {
  manager?: string;
  operation?: string;
  apiVersion?: string;
  time?: string;
  subresource?: string;
  fieldsType?: string;
  fieldsV1?: JsonObject;
};

export interface ObjectMeta extends JsonObject {
  name?: string;
  generateName?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFieldsEntry[];
}

export type KubeObject = JsonObject & {apiVersion?: string; kind?: string; metadata: ObjectMeta};

export interface ApiKind {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

export interface ServedKind extends ApiKind {
  verbs: string[];
}

export interface ObjectRef {
  api: ApiKind;
  /** `default` when a namespaced kind has none; ignored for other kinds. */
  namespace?: string;
  name: string;
}

export interface CallOptions {
  signal: AbortSignal;
  /** Receives the text of each Warning header. */
  onWarning?: (text: string) => void;
  /** `brief` gives up within seconds: for a cluster that may be dead, and for best-effort diagnosis. */
  patience?: 'brief';
}

export interface WriteOptions extends CallOptions {
  dryRun?: boolean;
  fieldManager?: string;
  fieldValidation?: 'Strict' | 'Warn' | 'Ignore';
}

export interface RemoveOptions extends CallOptions {
  uid?: string;
  propagation?: 'Foreground' | 'Background' | 'Orphan';
}

export interface ListOptions extends CallOptions {
  /** Every namespace when unset. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  pageSize?: number;
  metadataOnly?: boolean;
}

export interface WatchOptions extends CallOptions {
  /** A state already known, such as a write's answer, which saves the first list. */
  from?: KubeObject;
}

export type Log = (level: 'debug' | 'info' | 'warn', message: string) => void;
