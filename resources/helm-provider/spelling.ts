// hashicorp/helm takes several spellings of an argument for the same, and its state may hold another than the configuration.
import {isExactVersion, sameVersion} from '../../provider/helm/source.ts';
import {itemsOf, textAt} from '../../provider/schema/state.ts';
import {sameJson} from '../../provider/support/json.ts';
import {hasUnknown, isState, sameValue, UNKNOWN, type State, type Value} from '../../provider/terraform/value.ts';
import {withDefaults} from '../helm/arguments.ts';
import {inHashOrder} from './hash-order.ts';
import {releaseBlock} from '../helm/schema.ts';
import {plainValuesOf} from '../helm/values.ts';

const OPTIONAL = Object.entries(releaseBlock.attributes).flatMap(([name, {optional}]) => (optional ? [name] : []));
/** An empty one of these is not the same as none. */
const EXACT = ['sensitive_fields'];

const orNull = (value: Value | undefined) => (value === '' || (Array.isArray(value) && !value.length) ? null : value);

const mapped = (value: Value | undefined, change: (item: Value) => Value) =>
  Array.isArray(value) ? value.map(change) : value;

const withFields = (change: (item: State) => State) => (item: Value | undefined) =>
  isState(item) ? {...item, ...change(item)} : (item ?? null);

/** The one spelling that the release is given. */
export function plainly(given: State): State {
  const names = OPTIONAL.filter((name) => !EXACT.includes(name));
  const state: State = {...given, ...Object.fromEntries(names.map((name) => [name, orNull(given[name]) ?? null]))};
  return {
    ...state,
    devel: state.devel || null,
    values: mapped(state.values, (text) => text ?? ''),
    set: mapped(
      state.set,
      withFields(({value, type}) => ({value: value ?? '', type: type ?? ''})),
    ),
    set_sensitive: mapped(
      state.set_sensitive,
      withFields(({type}) => ({type: type || null})),
    ),
    postrender: withFields(({args}) => ({args: orNull(args) ?? null}))(state.postrender),
    // hashicorp/helm waits for none.
    wait_for_custom_objects: state.wait_for_custom_objects ?? false,
  };
}

/** Each argument as the first of `spellings` has it that means the same. */
export function respelled(state: State, spellings: readonly State[]): State {
  const pairs = spellings.map(withDefaults).map((spelled) => ({spelled, plain: plainly(spelled)}));
  const spelling = (name: string) => pairs.find(({plain}) => sameValue(plain[name], state[name]))?.spelled ?? state;
  return {...state, ...Object.fromEntries(OPTIONAL.map((name) => [name, spelling(name)[name]]))};
}

/** 2.x kept no order of its settings. Another order matters only where one setting overwrites another. */
function isReordered(had: Value | undefined, wanted: Value | undefined): boolean {
  if (!had || !wanted || hasUnknown(wanted)) return false;
  const treeOf = (set: Value) => plainValuesOf({set}).tree;
  return sameValue(inHashOrder(itemsOf(had)), inHashOrder(itemsOf(wanted))) && sameJson(treeOf(had), treeOf(wanted));
}

/** The prior state with the configuration's values where hashicorp/helm sees no change, and so never stored them. */
export function withoutIdleChanges(prior: State, config: State): State {
  const [had, wanted] = [textAt(prior, 'version'), textAt(config, 'version')];
  const isDefaultKeyring = config.keyring == null && textAt(prior, 'keyring')?.endsWith('/.gnupg/pubring.gpg');
  const idle = {
    version: had && wanted && sameVersion(had, wanted.trim()),
    devel: wanted,
    set: isReordered(prior.set, config.set),
    set_sensitive: isReordered(prior.set_sensitive, config.set_sensitive),
    keyring: !config.verify || isDefaultKeyring,
  };
  const names = Object.entries(idle).flatMap(([name, isIdle]) => (isIdle && config[name] !== UNKNOWN ? [name] : []));
  return {...prior, ...Object.fromEntries(names.map((name) => [name, config[name]]))};
}

export const isRange = (version: Value | undefined): boolean =>
  typeof version === 'string' && !isExactVersion(version.trim());
