// The vocabulary of a declaration.
export * from '../support/json.ts';
export {hasUnknown, isState, sameValue, type Path, type State, type Value} from '../terraform/value.ts';
export {DEPRECATED} from '../terraform/diagnostics.ts';
export * from './combinators.ts';

export {expand} from './expand.ts';
export {Field, type ApiType} from './field.ts';
export {clusterWide, namespaced} from '../objects/reference.ts';
export {flatten} from './flatten.ts';
export {parseQuantity} from '../objects/quantity.ts';
export * from './resource.ts';
export * as rules from './rules.ts';
export * as scalars from './scalars.ts';
export * from './shape.ts';
export * from './state.ts';
export * from './timeouts.ts';
