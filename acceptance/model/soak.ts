// Runs the model on new seeds for MINUTES, or once on SEED. KINDS picks kinds, and KEEP_GOING reports every finding.
import {randomBytes} from 'node:crypto';
import {startServer} from './control-plane.ts';
import {findingText} from './finding.ts';
import {search, servedSubjects} from './search.ts';

const {MINUTES, SEED, KINDS, KEEP_GOING} = process.env;
const minutes = Number(MINUTES || 5);
if (!(minutes > 0)) throw new Error(`MINUTES must be a positive number, not "${MINUTES}".`);

function* newSeeds(): Generator<string> {
  for (;;) yield randomBytes(4).toString('hex');
}

const {server, stop} = await startServer();
try {
  const served = await servedSubjects(server);
  const subjects = (KINDS ? KINDS.split(/[\s,]+/) : served.map(({name}) => name)).map((wanted) => {
    const subject = served.find(({name}) => name === wanted);
    if (!subject)
      throw new Error(`KINDS names "${wanted}", which is none of ${served.map(({name}) => name).join(', ')}.`);
    return subject;
  });
  const start = Date.now();
  const elapsed = () => (Date.now() - start) / 60_000;
  const {findings, tally} = await search(server, {
    subjects,
    seeds: SEED ? SEED.split(',') : newSeeds(),
    goesOn: ({length}) => (!length || Boolean(KEEP_GOING)) && (Boolean(SEED) || elapsed() < minutes),
    onFinding: (finding) => console.log(`${findingText(finding)}\n`),
  });
  console.log(`${tally}\n${Math.round(tally.steps / elapsed())} steps a minute. Findings: ${findings.length}.`);
  if (findings[0])
    console.log(`To run the first again: make soak SEED=${findings[0].seed} KINDS=${findings[0].subject}`);
  const excess = tally.excess();
  if (excess) console.log(excess);
  process.exitCode = findings.length || excess ? 1 : 0;
} finally {
  await stop();
}
