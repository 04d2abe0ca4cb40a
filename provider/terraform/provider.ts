// What a provider must offer for this folder to serve it.
import type {Json} from '../support/json.ts';
import type {Diagnostics} from './diagnostics.ts';
import type {Block, Schema} from './schema.ts';
import type {Path, State, Type, Value} from './value.ts';

/** One call from Terraform. */
export interface Call {
  readonly diagnostics: Diagnostics;
  /** Aborts when the user interrupts Terraform. */
  readonly signal: AbortSignal;
  /** Puts the work off until the provider's settings are known. False when this CLI cannot defer. */
  defer(): boolean;
}

/** A resource instance as the state file holds it. */
export interface Stored {
  state: State;
  private?: Uint8Array;
}

export interface Plan extends Stored {
  replace?: Path[];
}

export interface Change {
  prior: State | null;
  config: State;
  private?: Uint8Array;
}

export interface Identity {
  version: number;
  attributes: Readonly<Record<string, 'required' | 'optional'>>;
  of(state: State): State | undefined;
}

export interface Listed {
  displayName: string;
  state: State;
}

export interface Validated {
  readonly schema: Schema;
  validate(config: State, diagnostics: Diagnostics): void;
}

/** The context is a parameter so that a layer above can hand its resources more than the bare call. */
export interface Resource<Context = Call> extends Validated {
  readonly identity?: Identity;
  /** Asks Terraform to tolerate plans that differ from the configuration, as state from the older SDK needs. */
  readonly legacy?: boolean;
  upgrade(version: number, stored: Json): State;
  /** Converts the state of another type for a `moved` block, or returns undefined if it cannot. */
  move?(type: string, version: number, stored: Json): Promise<State | undefined>;
  /** Returns null when the object is gone. */
  read(stored: Stored, context: Context): Promise<Stored | null>;
  plan(change: Change, context: Context): Promise<Plan>;
  planDelete?(stored: Stored, context: Context): Promise<void>;
  /** Throws only if nothing changed. After a write it returns the new state and reports errors as diagnostics. */
  apply(change: Change & {planned: State}, context: Context): Promise<Stored>;
  delete(stored: Stored, context: Context): Promise<void>;
  import?(from: {id: string} | {identity: State}, context: Context): Promise<Stored>;
  /** The configuration to write for an imported state. */
  generateConfig?(state: State): State;
  readonly list?: Validated & {find(config: State, context: Context): AsyncIterable<Listed>};
}

/** A data source or an ephemeral resource. */
export interface Reader<Context = Call> extends Validated {
  read(config: State, context: Context): Promise<State>;
}

export interface Action<Context = Call> extends Validated {
  invoke(config: State, progress: (message: string) => void, context: Context): Promise<void>;
}

export interface ProviderFunction {
  summary: string;
  description: string;
  parameters: readonly {name: string; type: Type; description: string}[];
  returns: Type;
  call(values: Value[]): Value;
}

/** Types by name. Each is loaded when first used, which keeps start-up independent of their number. */
export type Catalogue<T> = Readonly<Record<string, () => Promise<T>>>;

export interface Provider {
  readonly block: Block;
  validate(config: State, diagnostics: Diagnostics): void;
  configure(config: State, diagnostics: Diagnostics): void;
  readonly resources: Catalogue<Resource>;
  readonly dataSources: Catalogue<Reader>;
  readonly ephemerals: Catalogue<Reader>;
  readonly actions: Catalogue<Action>;
  readonly functions: Catalogue<ProviderFunction>;
}
