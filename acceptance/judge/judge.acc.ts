// The judge on fixed seeds. `make judge` runs it on new ones.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {ROOT} from '../../scripts/build/bundle.ts';
import {runTrials, summaryOf} from './court.ts';
import {ALLOWANCES} from './differences.ts';
import {STEP_NAMES} from './trial.ts';

const SEEDS = Array.from({length: 7}, (_, i) => String(i + 1));

test('drawn charts and steps come out as they do under Helm 3 and 4', async (t) => {
  const reports = await runTrials(SEEDS.values());
  t.log(summaryOf(reports));
  const findings = reports.flatMap(({finding}) => finding ?? []);
  if (findings.length) return t.fail(findings.join('\n\n'));
  const taken = reports.flatMap(({steps}) => steps.map((step) => step.split(':')[0]));
  t.deepEqual(
    STEP_NAMES.filter((name) => !taken.includes(name)),
    [],
  );
});

test('each difference that the judge allows is a row of the manual', (t) => {
  const manual = readFileSync(join(ROOT, 'docs/guides/helm.md'), 'utf8');
  t.deepEqual(
    ALLOWANCES.map(({row}) => row).filter((row) => !manual.includes(`\n| ${row} |`)),
    [],
  );
});
