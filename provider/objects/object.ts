import {objectOf, type JsonObject} from '../support/json.ts';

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

/** A copy with these fields of its metadata set. */
export const withMetadata = (object: JsonObject, metadata: ObjectMeta): KubeObject => ({
  ...object,
  metadata: {...objectOf(object.metadata), ...metadata},
});
