import test from 'ava';
import fc from 'fast-check';
import {apportion, capacityOf, sum} from './apportion.ts';

const claim = (name, weight, min = 0, max = Infinity) => ({name, weight, min, max});
const shares = (total, ...claims) => Object.fromEntries(apportion(total, claims));

/** Claims, with a total that they can take. */
const feasible = (scale) =>
  fc
    .tuple(
      fc.array(fc.tuple(fc.nat(scale), fc.nat(scale), fc.option(fc.nat(scale))), {minLength: 1, maxLength: 8}),
      fc.nat(4 * scale),
    )
    .map(([rows, spare]) => {
      const claims = rows.map(([weight, min, room], i) => claim(`c${i}`, weight, min, min + (room ?? Infinity)));
      return {claims, total: Math.min(sum(claims.map(({min}) => min)) + spare, sum(claims.map(capacityOf)))};
    });
const anySize = fc.oneof(feasible(6), feasible(2 ** 28));
const holds = (cases, check) => fc.assert(fc.property(cases, check), {seed: 6, numRuns: 400});

test('minimums come first, then weights under the maximums', (t) => {
  t.deepEqual(shares(10, claim('eu', 3, 0, 6), claim('us', 1)), {eu: 6, us: 4});
  t.deepEqual(shares(8, claim('eu', 3), claim('us', 1)), {eu: 6, us: 2});
  t.deepEqual(shares(10, claim('eu', 1, 4), claim('us', 1)), {eu: 7, us: 3});
  t.deepEqual(shares(5, claim('eu', 0, 1), claim('us', 1), claim('za', 0)), {eu: 1, us: 4, za: 0});
  t.deepEqual(shares(1, claim('us', 1), claim('eu', 1)), {eu: 1, us: 0});
});

test('the shares sum to the total and keep their bounds', (t) => {
  holds(anySize, ({claims, total}) => {
    const result = apportion(total, claims);
    return (
      sum([...result.values()]) === total &&
      claims.every((one) => result.get(one.name) >= one.min && result.get(one.name) <= capacityOf(one))
    );
  });
  t.deepEqual(shares(2 ** 31 - 1, claim('a', 1), claim('b', 2 ** 31 - 2)), {a: 1, b: 2 ** 31 - 2});
});

test('raising the total never lowers a share', (t) => {
  t.notThrows(() =>
    holds(anySize, ({claims, total}) => {
      const [now, then] = [total, Math.min(total + 1, sum(claims.map(capacityOf)))].map((n) => apportion(n, claims));
      return claims.every(({name}) => then.get(name) >= now.get(name));
    }),
  );
});

test('the result is that of handing replicas out one by one, in any order of the clusters', (t) => {
  holds(feasible(6), ({claims, total}) => {
    const given = Object.fromEntries(claims.map(({name, min}) => [name, min]));
    const due = ({name, min, weight}) => (2 * (given[name] - min) + 1) / weight;
    while (sum(Object.values(given)) < total) {
      const open = claims.filter((one) => given[one.name] < capacityOf(one));
      given[open.sort((a, b) => due(a) - due(b) || b.weight - a.weight)[0].name]++;
    }
    t.deepEqual(shares(total, ...claims.toReversed()), given);
  });
});
