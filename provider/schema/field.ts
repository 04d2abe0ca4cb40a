import type {FieldEdit, Immutability, Prohibition, SiblingCondition} from '../objects/field-facts.ts';
import type {Json, JsonObject} from '../support/json.ts';
import type {State} from '../terraform/value.ts';
import type {Rule} from './rules.ts';
import type {Primitive, Scalar} from './scalars.ts';
import type {Shape} from './shape.ts';

/** Gets the block that holds the field, and the whole object. */
type ServerFill = (siblings: JsonObject, object: JsonObject) => Json | undefined;

export interface ImmutableWhen {
  /** For the reference pages. It completes the sentence "A change replaces the object …". */
  when?: string;
  test(edit: FieldEdit): Immutability;
}

/** Everything that is known about a field, as plain data. The methods of `Field` say what each trait means. */
export interface Common {
  readonly doc: string;
  readonly name?: string;
  readonly required?: boolean;
  readonly default?: Primitive;
  readonly computed?: boolean;
  readonly legacyComputed?: boolean;
  readonly keepLiveWhenUnset?: boolean | ((live: Json | undefined) => boolean);
  readonly readOnly?: boolean;
  /** Read-only, but the incumbent's schema accepts a value, which is ignored. */
  readonly settable?: boolean;
  readonly local?: boolean;
  readonly triggersWrite?: boolean;
  readonly sensitive?: boolean;
  readonly writeOnly?: boolean;
  readonly deprecated?: string;
  readonly bowlineOnly?: boolean;
  readonly sendsZero?: 'always' | 'on create';
  readonly equalsUnset?: Primitive;
  readonly atomic?: boolean;
  readonly foreignAdditions?: 'show' | 'show-unless-admission' | 'keep';
  readonly immutable?: Exclude<Immutability, Prohibition> | ImmutableWhen;
  readonly onlyWhen?: SiblingCondition;
  readonly filledOnlyWhen?: SiblingCondition;
  readonly aliasedAs?: string;
  readonly refilledWhen?: (prior: State, config: State) => boolean;
  readonly neverEmptyWhen?: (siblings: JsonObject, config: State) => boolean;
  readonly serverFills?: ServerFill;
  readonly filledWhen?: (object: JsonObject, key?: string) => boolean;
  readonly ignoreEntries?: (entry: Json, object: JsonObject) => boolean;
  readonly stateOnlyKey?: string;
  readonly omitFromGeneratedConfig?: (value: Json) => boolean;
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
  /** The parent's `rewrite` makes an object of each block, so none is ignored. */
  readonly everyBlockCounts?: boolean;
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
  readOnly() {
    return this.with({computed: true, readOnly: true});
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
  /** Steers the provider and is never sent. With `triggersWrite`, a change of it still causes a write. */
  local({triggersWrite}: Pick<Common, 'triggersWrite'> = {}) {
    return this.with({local: true, triggersWrite});
  }
  /** The incumbent lacks it: its state says nothing of the field, and a cluster may be too old to store it. */
  bowlineOnly() {
    return this.with({bowlineOnly: true});
  }

  /** Planned and sent for a new object or item. Never added to an existing one that lacks the field. */
  default(value: Primitive) {
    return this.with({default: value, ...(typeof value !== 'string' && value ? {sendsZero: 'always'} : {})});
  }
  /** The server fills it when unset, with this value if one is given. Dropping the argument has it filled anew. */
  serverDefault(value?: Primitive | string[] | ServerFill) {
    const computed = this.with({computed: true});
    return value === undefined ? computed : computed.serverFills(value);
  }
  /** What the server stores when nothing is sent, where that is not the `default`. Null means nothing. */
  serverFills(value: Primitive | string[] | null | ServerFill) {
    return this.with({serverFills: typeof value === 'function' ? value : () => value});
  }
  /** Computed in the incumbent although the server leaves it empty, so adopted objects may hold a forgotten value. */
  legacyComputed() {
    return this.with({computed: true, legacyComputed: true});
  }
  /** For what the server allocates, a controller moves, or only a create needs. A test limits it to some values. */
  keepLiveWhenUnset(test: Common['keepLiveWhenUnset'] = true) {
    return this.with({keepLiveWhenUnset: test});
  }
  /** A value that means the same as none. */
  equalsUnset(value: Primitive | undefined) {
    return this.with({equalsUnset: value});
  }
  /** `false`, `0` or `""` differs from no value. One that the incumbent never sent goes only `'on create'`. */
  sendsZero(when: Common['sendsZero'] = 'always') {
    return this.with({sendsZero: when});
  }

  /** Compared whole and written whole. */
  atomic() {
    return this.with({atomic: true, foreignAdditions: 'show'});
  }
  /** What a plan does with entries that others add, in place of judging by who added them. */
  foreignAdditions(policy: NonNullable<Common['foreignAdditions']>) {
    return this.with({foreignAdditions: policy});
  }
  /** Holds for everything below, unless a field there says otherwise. */
  immutable(how: NonNullable<Common['immutable']> = true) {
    return this.with({immutable: how});
  }
  /** The API accepts it only while a sibling, by API name, has one of these values. */
  onlyWhen(sibling: string, ...values: string[]) {
    return this.with({onlyWhen: {sibling, values}});
  }
  /** The API accepts it always, but fills it only while a sibling has one of these values. */
  filledOnlyWhen(sibling: string, ...values: string[]) {
    return this.with({filledOnlyWhen: {sibling, values}});
  }
  /** An older API name from which the server would restore the value. */
  aliasedAs(aliasedAs: string) {
    return this.with({aliasedAs});
  }
  /** When the server picks a new value because of another change. Gets the whole resource. */
  refilledWhen(refilledWhen: (prior: State, config: State) => boolean) {
    return this.with({refilledWhen});
  }
  /** When any write has the server fill it, if it is empty. Gets the block as configured, and the whole resource. */
  neverEmptyWhen(neverEmptyWhen: (siblings: JsonObject, config: State) => boolean) {
    return this.with({neverEmptyWhen});
  }
  /** When a controller is meant to fill the field, or one key of it. */
  filledWhen(filledWhen: (object: JsonObject, key?: string) => boolean) {
    return this.with({filledWhen});
  }
  /** Map keys or list items that the cluster adds, and that are left out of state unless configured. */
  ignoreEntries(ignoreEntries: (entry: Json, object: JsonObject) => boolean) {
    return this.with({ignoreEntries});
  }
  /** A map key that stays in state and is never sent. */
  stateOnlyKey(stateOnlyKey: string) {
    return this.with({stateOnlyKey});
  }
  /** For a value that the cluster picked. */
  omitFromGeneratedConfig(omitFromGeneratedConfig: (value: Json) => boolean = () => true) {
    return this.with({omitFromGeneratedConfig});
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
