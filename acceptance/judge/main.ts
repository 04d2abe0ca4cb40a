// Runs the judge on new seeds for MINUTES, or once on each of SEED.
import {randomBytes} from 'node:crypto';
import {runTrials, summaryOf} from './court.ts';

const {MINUTES, SEED} = process.env;
const minutes = Number(MINUTES || 5);
if (!(minutes > 0)) throw new Error(`MINUTES must be a positive number, not "${MINUTES}".`);

function* newSeeds(): Generator<string> {
  for (const end = Date.now() + minutes * 60_000; Date.now() < end;) yield randomBytes(4).toString('hex');
}

const reports = await runTrials(SEED ? SEED.split(',').values() : newSeeds(), ({finding}) => {
  if (finding) console.log(`${finding}\n`);
});
console.log(summaryOf(reports));
process.exitCode = reports.some(({finding}) => finding) ? 1 : 0;
