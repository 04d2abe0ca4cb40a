// What the caller says about a set of objects.
import type {FieldFacts} from '../../objects/field-facts.ts';
import type {KubeObject} from '../../objects/object.ts';
import type {FieldPath} from '../../objects/path.ts';
import type {KindName} from '../../objects/reference.ts';
import type {WaitOptions} from '../apply/waits.ts';
import type {Provenance} from './provenance.ts';

/** Whose the objects are, and how the cluster shows that. */
export interface Owner {
  /** Such as `bundle "shop/web"`. */
  title: string;
  manager: string;
  /** Written to each object. Its objects are listed by the labels. */
  marks: {labels: Record<string, string>; annotations?: Record<string, string>};
  /** What takes the place of those labels on an object that is left behind. Without it, they stay. */
  leftBehindLabels?: Record<string, string>;
  /** Labels by which another kind of set claims an object. Adoption removes them. */
  displacedLabels?: readonly string[];
  /** Whose marks an object carries. */
  whose(live: KubeObject): 'ours' | 'another' | 'nobody';
  /** Whether an object is no member, and still only there for the set, as its inventory is. */
  isBookkeeping(live: KubeObject): boolean;
  /** Says how to take over objects that exist. */
  adoptionAdvice: string;
}

/** What is never shown. */
export interface Hiding {
  /** Masked wherever they occur. */
  values: readonly string[];
  /** Masked in every object, as a Secret's values are. */
  paths: readonly FieldPath[];
  /** What a plan prints of the rest: all of it, what is known to be public, or only which paths change. */
  show: 'all' | 'public' | 'paths';
  /** For a release. Without it, free text is public only in an object that is. */
  provenance?: Provenance;
  /** Some of this is not known yet, so no changed value may be shown. */
  incomplete?: boolean;
}

/** Each that is unset matches any. */
export interface ObjectSelection {
  kind?: string;
  name?: string;
  namespace?: string;
}

export interface IgnoredFields extends ObjectSelection {
  paths: readonly FieldPath[];
}

export interface WaitFor extends ObjectSelection, WaitOptions {
  skip: boolean;
}

export interface BundleOptions {
  owner: Owner;
  /** The default for objects, which is never pruned. */
  namespace: string;
  hiding: Hiding;
  ignoredFields: readonly IgnoredFields[];
  waitsFor?: readonly WaitFor[];
  /** Takes over objects that exist. */
  adopt: boolean;
  /** Lets a member go that holds data or others' objects. */
  pruneData: boolean;
  /** Why the caller keeps these members from being deleted, by key. */
  spared?: ReadonlyMap<string, string>;
  /** Its objects were written for Helm, which gives other tools' annotations no meaning. */
  isRelease?: boolean;
  /** The set has another namespace now, so what is pruned is made anew there. */
  isMoving?: boolean;
  /** With false, an object that a finalizer holds is waited for only briefly. */
  awaitsDeletion?: boolean;
  /** Whether a member is one that another part of the set's apply looks after. */
  isElsewhere?(key: string): boolean;
  /** The set begins anew, so a Job that its time to live has removed runs again. */
  rerunsJobs?: boolean;
  /** The declaration's, for a built-in kind. */
  fieldFactsOf(api: KindName): Promise<readonly FieldFacts[] | undefined>;
}
