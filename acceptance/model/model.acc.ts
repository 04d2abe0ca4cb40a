// The model on a fixed seed. `make soak` runs it on new ones.
import test from 'ava';
import {startServer} from './control-plane.ts';
import {findingText} from './finding.ts';
import {search, servedSubjects, STEPS_PER_SEQUENCE, type AnySubject, type Share} from './search.ts';
import {SORTS} from './steps.ts';

const SEEDS = ['2'];
const LIMIT_MS = 20 * 60_000;
const OUTCOMES = ['created', 'unchanged', 'updated', 'replaced', 'refused', 'stopped', 'failed'];
const REPEATS = ['env', 'port'].flatMap((list) => [`${list} typed updated`, `${list} manifest updated`]);

/** Every subject runs, and depth is left to the soak. Kinds with few immutable fields, or none, get a short sequence. */
function shareOf(subject: AnySubject): Share {
  if ('stepper' in subject) return {sequences: subject.weight, steps: STEPS_PER_SEQUENCE};
  return {sequences: Math.ceil(subject.weight / 6), steps: subject.weight > 1 ? STEPS_PER_SEQUENCE : 6};
}

test('drawn steps on every kind, typed and as a manifest, do what the server says they should', async (t) => {
  // On a busy machine, this one test outlasts the limit on the time between two results.
  t.timeout(LIMIT_MS);
  const {server, stop} = await startServer();
  t.teardown(stop);
  const subjects = await servedSubjects(server);
  // A longer list than this would only take time to shrink.
  const {findings, tally} = await search(server, {subjects, seeds: SEEDS, shareOf, goesOn: ({length}) => length < 10});
  t.log(String(tally));
  if (findings.length) return t.fail(findings.map(findingText).join('\n\n'));

  const missing = (names, counts) => names.filter((name) => !counts.has(name));
  t.true(subjects.length > 40, 'the server serves nearly every kind');
  t.deepEqual(
    missing(
      subjects.map(({name}) => name),
      tally.subjects,
    ),
    [],
  );
  t.deepEqual(missing(SORTS, tally.sorts), []);
  t.deepEqual(
    missing(
      ['typed', 'manifest'].flatMap((form) => OUTCOMES.map((outcome) => `${form} ${outcome}`)),
      tally.outcomes,
    ),
    [],
  );
  t.deepEqual(missing([...new Set(subjects.flatMap(({outcomes = []}) => outcomes))], tally.outcomes), []);
  t.deepEqual(missing(REPEATS, tally.repeats), []);
  t.is(tally.excess(), undefined);
  t.true(tally.invalidSteps < tally.steps / 4, 'most steps are valid');
});
