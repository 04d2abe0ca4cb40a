// `make bench`: prints Markdown tables. docs/guides/performance.md has the method.
import {parseArgs} from 'node:util';
import {compareAddOns, compareSmallReleases, countFirstApplies} from './add-ons.ts';
import {compareBundles, measureBundleScale} from './bundles.ts';
import {compare} from './compare.ts';
import {measureGrowth} from './growth.ts';
import {compareReleases} from './helm.ts';
import {startRig, type Contender} from './rig.ts';
import {measureScale} from './scale.ts';
import {measureWaits} from './waits.ts';
import {compareWholePackage} from './whole.ts';
import {workloads} from './workloads.ts';

const PARTS = [
  'add-ons',
  'first-applies',
  'small-releases',
  ...Object.keys(workloads),
  'bundles',
  'bundle-scale',
  'helm',
  'whole',
  'waits',
  'scale',
  'growth',
];
const CONTENDERS: Contender[] = ['incumbent', 'bowline', 'floor'];

const {values, positionals} = parseArgs({
  allowPositionals: true,
  options: {rounds: {type: 'string', default: '1'}, providers: {type: 'string', default: CONTENDERS.join()}},
});
const parts = positionals.length ? positionals : PARTS;
const contenders = CONTENDERS.filter((name) => values.providers.split(',').includes(name));
if (parts.some((part) => !PARTS.includes(part)) || !contenders.length || !(Number(values.rounds) >= 1)) {
  console.error(`Usage: make bench BENCHARGS="[--rounds N] [--providers ${CONTENDERS.join()}] [${PARTS.join(' ')}]"`);
  process.exit(2);
}

const rig = await startRig();
try {
  // These come first, since the other parts leave CRDs in the cluster.
  if (parts.includes('add-ons')) await compareAddOns(rig, Number(values.rounds));
  if (parts.includes('first-applies')) await countFirstApplies(rig);
  if (parts.includes('small-releases')) await compareSmallReleases(rig);
  if (parts.some((part) => part in workloads)) await compare(rig, parts, contenders, Number(values.rounds));
  if (parts.includes('bundles')) await compareBundles(rig, Number(values.rounds));
  if (parts.includes('bundle-scale')) await measureBundleScale(rig);
  if (parts.includes('helm')) await compareReleases(rig, Number(values.rounds));
  if (parts.includes('whole')) await compareWholePackage(rig, Number(values.rounds));
  if (parts.includes('waits')) await measureWaits(rig, contenders);
  if (parts.includes('scale')) await measureScale(rig);
  if (parts.includes('growth')) await measureGrowth(rig);
} finally {
  await rig.stop();
}
