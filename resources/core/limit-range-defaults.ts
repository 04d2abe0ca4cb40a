// The server copies a container's missing defaults from its other amounts, and never revises the copies. Left as they
// are, they would keep a limit from being lowered. So an update takes them along.
import {
  arrayOf,
  blockAt,
  dig,
  hasUnknown,
  isBlank,
  itemsOf,
  objectOf,
  parseQuantity,
  sameJson,
  sameValue,
  textMapOf,
  UNKNOWN,
  valueAt,
  type Json,
  type KindOptions,
  type State,
  type Value,
} from '../../provider/schema/index.ts';

/** Each default's argument, its field, and what it is copied from. A later source wins. */
const COPIES = [
  {name: 'default', api: 'default', sources: ['max']},
  {name: 'default_request', api: 'defaultRequest', sources: ['min', 'max', 'default']},
];

type Amounts = Record<string, string>;
type Limit = Record<string, Value | Json | undefined>;

const isForContainers = (limit: Limit) => limit.type === 'Container';
const amountsIn = (limit: Limit, ...names: string[]): Amounts =>
  Object.fromEntries(names.flatMap((name) => Object.entries(textMapOf(limit[name] as Value))));
const isSameAmount = (a = '', b = '') => parseQuantity(a) === parseQuantity(b);

/** Plans the new copies in a default that the configuration leaves out. */
export const planCopiedDefaults: KindOptions['adjustPlan'] = (planned, {prior, config}) => {
  const limitsOf = (state: State | null) => itemsOf(valueAt(state, 'spec', 'limit'));
  const [was, written, is] = [prior, config, planned].map((state) => limitsOf(state).find(isForContainers));
  if (!was || !written || !is) return planned;
  const limit = {...is};
  for (const {name, sources} of COPIES) {
    if (!isBlank(written[name]) || isBlank(was[name]) || !sameValue(is[name], was[name])) continue;
    const [earlier, later] = [amountsIn(was, ...sources), amountsIn(limit, ...sources)];
    if (sources.some((source) => hasUnknown(written[source]))) limit[name] = UNKNOWN;
    else if (!sameJson(earlier, later)) {
      const own = Object.entries(amountsIn(was, name)).filter(([key, amount]) => !isSameAmount(amount, earlier[key]));
      const amounts = {...later, ...Object.fromEntries(own)};
      limit[name] = isBlank(amounts) ? null : amounts;
    }
  }
  const limits = limitsOf(planned).map((item) => (item === is ? limit : item));
  return {...planned, spec: [{...blockAt(planned, 'spec'), limit: limits}]};
};

/** Leaves out the copies that state does not show, beside the amounts of a configured default, so that the server makes them anew. */
export const dropCopiedDefaults: KindOptions['adjustUpdate'] = (merged, {wanted, live}) => {
  const limitsOf = (model: Json) => arrayOf(dig(model, 'spec', 'limits')).map(objectOf);
  const [now, planned, is] = [live, wanted, merged].map((model) => limitsOf(model).find(isForContainers));
  if (!now || !planned || !is || sameJson(now, is)) return merged;
  const limit = {...is};
  for (const {api, sources} of COPIES) {
    const source = amountsIn(now, ...sources);
    const kept = Object.entries(amountsIn(is, api)).filter(
      ([key, amount]) => dig(planned, api, key) !== undefined || !isSameAmount(amount, source[key]),
    );
    limit[api] = kept.length ? Object.fromEntries(kept) : undefined;
  }
  const limits = limitsOf(merged).map((item) => (item === is ? limit : item));
  return {...merged, spec: {...objectOf(merged.spec), limits}};
};
