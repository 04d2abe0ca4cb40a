// The model on a fixed seed. `make soak` runs it on new ones.
import test from 'ava';
import {startServer} from './control-plane.ts';
import {findingText} from './finding.ts';
import {search, servedSubjects} from './search.ts';
import {SORTS} from './steps.ts';

const SEEDS = ['2'];
const LIMIT_MS = 45 * 60_000;
const OUTCOMES = ['created', 'unchanged', 'updated', 'replaced', 'refused', 'stopped', 'failed'];

test('drawn steps on every kind, typed and as a manifest, do what the server says they should', async (t) => {
  // On a busy machine, this one test outlasts the limit on the time between two results.
  t.timeout(LIMIT_MS);
  const {server, stop} = await startServer();
  t.teardown(stop);
  const subjects = await servedSubjects(server);
  // A longer list than this would only take time to shrink.
  const {findings, tally} = await search(server, {subjects, seeds: SEEDS, goesOn: ({length}) => length < 10});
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
  t.true(tally.invalidSteps < tally.steps / 4, 'most steps are valid');
});
