// What the caller says about one object, and what it keeps for the engine between runs.
import type {FieldFacts} from '../../objects/field-facts.ts';
import {isProvisional} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import type {FieldPath} from '../../objects/path.ts';
import type {NamedRef, ObjectRef} from '../../objects/reference.ts';

export interface ApplyOptions {
  manager: string;
  /** Takes over fields that another manager has set to other values. */
  force?: boolean;
  /** What others may change. Without it, a controller may change labels and annotations. */
  computedPaths?: readonly FieldPath[];
  /** What is never drift. Unlike `computedPaths`, it leaves the rule for labels and annotations as it is. */
  ignoredPaths?: readonly FieldPath[];
  /** What is never shown. Without it, a Secret's values. */
  sensitivePaths?: readonly FieldPath[];
  /** An empty value is a place for someone else to fill. */
  othersFillEmpty?: boolean;
  /** The object is as `renderedObject` gives it: its nulls are sent, and no number becomes text. */
  isRendered?: boolean;
}

/** It holds no value of the object. */
export interface ApplyRecord {
  /** Of the object that was made or imported. */
  uid?: string;
  /** Of another object that the last refresh found under the name. An update takes that one over. */
  foundUid?: string;
  /** Hashes of the paths where the server stored other than it was sent. */
  mutated: readonly string[];
  /** The managers whose fields an import took as the manifest. The first write takes their place. */
  authors: readonly string[];
  /** The manifest was read from the cluster, and may hold defaults. */
  imported?: boolean;
}

export const EMPTY_RECORD: ApplyRecord = {mutated: [], authors: []};

/** An object that was applied before, and what it is to become. Both are as `wantedBy` gives them. */
export interface ObjectUpdate {
  ref: NamedRef;
  before: KubeObject;
  after: KubeObject;
  /** The manager that applied `before`. */
  previousManager: string;
  /** The declaration's, for a built-in kind. */
  fieldFacts?: readonly FieldFacts[];
}

export interface Applied {
  ref: ObjectRef;
  stored: KubeObject;
  record: ApplyRecord;
}

export const isOurManager =
  ({manager}: ApplyOptions, {authors}: Pick<ApplyRecord, 'authors'>) =>
  (other: string): boolean =>
    other === manager || isProvisional(other) || authors.includes(other);
