// Properties of every declaration, found by walking the declarations themselves.
import test from 'ava';
import fc from 'fast-check';
import {settingsOf} from '../provider/config/provider-block.ts';
import {declaredReplacements, planState} from '../provider/engine/typed/plan/plan.ts';
import {refreshTyped} from '../provider/engine/typed/refresh.ts';
import {TypedWrite} from '../provider/engine/typed/write.ts';
import {grownClaimTemplates} from '../provider/objects/storage.ts';
import {normalizeObject} from '../provider/schema/equivalence.ts';
import {isNested, toBlockValue} from '../provider/schema/index.ts';
import {Diagnostics} from '../provider/terraform/diagnostics.ts';
import {formatPath} from '../provider/terraform/value.ts';
import {declarationOf, kinds} from './kinds.ts';
import {leafPairs, samples} from './leaf-edits.test-support.ts';

const catalogue = await Promise.all(
  Object.entries(kinds)
    .filter(([, {supersededBy}]) => !supersededBy)
    .map(async ([name, {load}]) => [name, (await load()).default]),
);

/** A configuration in which each field is set or not, as a stream of random numbers decides. */
function randomConfig(shape, random, depth = 0) {
  const config = {};
  for (const member of shape.members) {
    const set = !member.local && !member.readOnly && (member.required || random() % (depth < 4 ? 2 : 5) === 0);
    if (!isNested(member)) config[member.name] = set ? samples(member)[random() % samples(member).length] : null;
    else {
      const length = set ? (member.kind === 'block' ? 1 : 1 + (random() % 2)) : 0;
      config[member.name] = toBlockValue(
        member,
        Array.from({length}, () => randomConfig(member.shape, random, depth + 1)),
      );
    }
  }
  return config;
}

const plan = (kind, config, prior, privateState, report) => planState(kind, {config, prior, privateState, report});

function created(kind, config) {
  const planned = plan(kind, config, null, {}, new Diagnostics());
  const live = kind.expand(planned.state);
  const state = kind.flatten(live, {state: planned.state, planned: true, select: (_live, known) => known});
  return {live, ...refreshTyped(kind, state, {configured: planned.privateState.configuring}, live, settingsOf({}))};
}

const forAnyConfig = (kind, check) =>
  fc.assert(
    fc.property(fc.integer({min: 1, max: 2 ** 30}), (seed) => {
      let state = seed;
      check(randomConfig(kind.shape, () => (state = (state * 48271) % 2147483647) >> 4));
    }),
    {seed: 7, numRuns: 6, endOnFailure: true},
  );

for (const [name, kind] of catalogue) {
  test(`${name}: flatten inverts expand`, (t) => {
    forAnyConfig(kind, (config) => {
      const object = kind.expand(config);
      t.like(object, {apiVersion: kind.api.apiVersion, kind: kind.api.kind});
      t.deepEqual(normalizeObject(kind.shape, kind.expand(kind.flatten(object))), normalizeObject(kind.shape, object));
    });
  });

  test(`${name}: a manifest of the kind finds its declaration`, async (t) => {
    t.deepEqual((await declarationOf(kind.api)).api, kind.api);
  });

  test(`${name}: an unchanged configuration plans nothing and makes an empty patch`, (t) => {
    forAnyConfig(kind, (config) => {
      const {state: prior, live, privateState} = created(kind, config);
      const {state} = plan(kind, config, prior, privateState, new Diagnostics());
      t.deepEqual(state, prior);
      t.deepEqual(new TypedWrite(kind, {prior, planned: state, config}).mergeInto(live).patch, {});
    });
  });

  test(`${name}: an edit of any leaf is sent, replaces the object, or is refused`, (t) => {
    const silent = [];
    let edits = 0;
    for (const {path, before, after: config} of leafPairs(kind.shape)) {
      const {state: prior, live, privateState} = created(kind, before);
      edits++;
      const diagnostics = new Diagnostics();
      const planned = plan(kind, config, prior, privateState, diagnostics);
      const {state} = planned;
      if (declaredReplacements(kind.shape, planned).length || diagnostics.failed) continue;
      // A claim template's size reaches the claims by a way of its own.
      if (grownClaimTemplates(live, kind.expand(state)).length) continue;
      const {patch} = new TypedWrite(kind, {prior, planned: state, config}).mergeInto(live);
      if (!Object.keys(patch).length) silent.push(formatPath(path));
    }
    t.deepEqual(silent, []);
    t.true(edits > 3);
  });
}
