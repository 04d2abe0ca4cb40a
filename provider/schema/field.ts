import type {Json, JsonObject} from '../support/json.ts';
import type {State} from '../terraform/value.ts';
import type {Rule} from './rules.ts';
import type {Primitive, Scalar} from './scalars.ts';
import type {Shape} from './shape.ts';

/** An edit of one field, for rules that decide on replacement. The states are those of the whole resource. */
export interface Edit {
  before: Json | undefined;
  after: Json | undefined;
  prior: State;
  config: State;
}

/** Everything that is known about a field, as plain data. The methods of `Field` say what each trait means. */
export interface Common {
  readonly doc: string;
  readonly name?: string;
  readonly required?: boolean;
  readonly default?: Primitive;
  readonly computed?: boolean;
  readonly lingers?: boolean;
  readonly sticky?: boolean;
  readonly readOnly?: boolean;
  /** Read-only, but the incumbent's schema accepts a value, which is ignored. */
  readonly settable?: boolean;
  readonly local?: boolean;
  readonly triggers?: boolean;
  readonly sensitive?: boolean;
  readonly writeOnly?: boolean;
  readonly deprecated?: string;
  readonly newer?: boolean;
  readonly zero?: 'meaningful' | 'once dropped';
  readonly absentMeans?: Primitive;
  readonly atomic?: boolean;
  readonly additions?: 'shown' | 'security' | 'guarded';
  readonly immutable?: boolean | {when: string; test(edit: Edit): boolean};
  readonly onlyWhen?: {sibling: string; values: readonly string[]};
  readonly alias?: string;
  readonly refilled?: (prior: State, config: State) => boolean;
  readonly implied?: (object: JsonObject) => Json | undefined;
  readonly filled?: (object: JsonObject, key?: string) => boolean;
  readonly hides?: (entry: Json, object: JsonObject) => boolean;
  readonly withheld?: string;
  readonly incidental?: (value: Json) => boolean;
}

export interface Leaves extends Common {
  readonly kind: 'scalar' | 'list' | 'set' | 'map';
  readonly scalar: Scalar;
  readonly keyRule?: Rule;
}

export interface Nested extends Common {
  /** One object in the API, or a list of them. */
  readonly kind: 'block' | 'blocks';
  readonly shape: Shape;
  readonly nesting: 'list' | 'set' | 'single';
  /** API names of the fields that tell one item from another. Without them, its content does. */
  readonly key?: readonly string[];
  readonly max?: number;
  /** Written with `=` in HCL. */
  readonly attribute?: boolean;
  /** Exists in HCL only: in the API its fields sit in the parent. */
  readonly wrapper?: boolean;
  readonly emptyIsAbsent?: boolean;
}

export type Traits = Leaves | Nested;

/** The API type that a field stands for, so that the type check can compare it with the model's. */
export type ApiType = 'string' | 'number' | 'boolean' | 'intOrString' | 'scalars' | 'object' | 'objects';

export class Field<T extends ApiType = ApiType> {
  declare readonly apiType: T;
  constructor(readonly traits: Traits) {}

  with(traits: Partial<Common> | Partial<Nested>): Field<T> {
    return new Field({...this.traits, ...traits} as Traits);
  }

  /** The HCL name, where it is not the API's name in snake case. */
  named(name: string) {
    return this.with({name});
  }
  required() {
    return this.with({required: true});
  }
  /** Planned and sent for a new object or item. Never added to an existing one that lacks the field. */
  default(value: Primitive) {
    return this.with({default: value, ...(typeof value !== 'string' && value ? {zero: 'meaningful'} : {})});
  }
  /** The server fills it when unset. Dropping it from the configuration has the server fill it anew. */
  serverDefault() {
    return this.with({computed: true});
  }
  /** Computed in the incumbent although the server leaves it empty, so adopted objects may hold a forgotten value. */
  lingers() {
    return this.with({computed: true, lingers: true});
  }
  /** Allocated by the server or moved by a controller: when the configuration is silent, the live value stays. */
  allocated() {
    return this.with({computed: true, sticky: true});
  }
  readOnly() {
    return this.with({computed: true, readOnly: true});
  }
  /** Steers the provider and is never sent. */
  local() {
    return this.with({local: true});
  }
  /** Local, but a change of it causes a write. */
  triggers() {
    return this.with({local: true, triggers: true});
  }
  sensitive() {
    return this.with({sensitive: true});
  }
  writeOnly() {
    return this.with({local: true, writeOnly: true, sensitive: true});
  }
  deprecated(advice: string) {
    return this.with({deprecated: advice});
  }
  /** The incumbent lacks it: its state says nothing of the field, and a cluster may be too old to store it. */
  newer() {
    return this.with({newer: true});
  }
  /** `false`, `0` or `""` differs from leaving the field out. */
  keepsZero() {
    return this.with({zero: 'meaningful'});
  }
  /** As `keepsZero`, but the incumbent did not send the zero, so it never changes an object that exists. */
  onceDroppedZero() {
    return this.with({zero: 'once dropped'});
  }
  /** A default that means the same as no value. */
  implicitly(value: Primitive) {
    return this.default(value).with({absentMeans: value});
  }
  /** Compared whole and written whole. */
  atomic() {
    return this.with({atomic: true, additions: 'shown'});
  }
  /** Whoever adds to it, the plan shows it. */
  exclusive() {
    return this.with({additions: 'shown'});
  }
  /** The plan shows what any other manager adds to it. Admission's additions stay silent. */
  security() {
    return this.with({additions: 'security'});
  }
  /** Entries that the configuration never set are never removed. */
  guarded() {
    return this.with({additions: 'guarded'});
  }
  /** A change anywhere below replaces the object. */
  immutable() {
    return this.with({immutable: true});
  }
  /** `when` completes the sentence "A change replaces the object …". */
  immutableWhen(when: string, test: (edit: Edit) => boolean) {
    return this.with({immutable: {when, test}});
  }
  /** An exception inside something immutable. */
  updatable() {
    return this.with({immutable: false});
  }
  /** The API accepts it only while a sibling, by API name, has one of these values. */
  onlyWhen(sibling: string, ...values: string[]) {
    return this.with({onlyWhen: {sibling, values}});
  }
  /** An older API name from which the server would restore the value. */
  aliasedAs(alias: string) {
    return this.with({alias});
  }
  /** When the server picks a new value because of another change. Gets the whole resource. */
  refilledWhen(refilled: (prior: State, config: State) => boolean) {
    return this.with({refilled});
  }
  /** What the server copies here from elsewhere in the object when the field is unset. */
  impliedBy(implied: (object: JsonObject) => Json | undefined) {
    return this.with({implied});
  }
  /** When a controller is meant to fill the field, or one key of it. */
  filledWhen(filled: (object: JsonObject, key?: string) => boolean) {
    return this.with({filled});
  }
  /** Map keys or list items that the cluster adds, and that are left out of state unless configured. */
  hiding(hides: (entry: Json, object: JsonObject) => boolean) {
    return this.with({hides});
  }
  /** A map key that stays in state and is never sent. */
  withholding(key: string) {
    return this.with({withheld: key});
  }
  /** A value that the cluster picked, which generated configuration leaves out. */
  incidental(incidental: (value: Json) => boolean = () => true) {
    return this.with({incidental});
  }
  /** An empty block means the same as none. */
  emptyIsAbsent() {
    return this.with({emptyIsAbsent: true});
  }
  /** One object in the API, for which the incumbent's schema allows any number of blocks. */
  unbounded() {
    return this.with({max: undefined});
  }
}
