import type {Measurement} from './rig.ts';

export const median = (values: number[]): number => {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
};

/** The median of each figure, but the highest of the peaks. */
export const summarise = (runs: Measurement[]): Measurement => ({
  seconds: median(runs.map(({seconds}) => seconds)),
  cpuSeconds: median(runs.map(({cpuSeconds}) => cpuSeconds)),
  requests: median(runs.map(({requests}) => requests)),
  allCpuSeconds: median(runs.map(({allCpuSeconds}) => allCpuSeconds)),
  trafficMegabytes: median(runs.map(({trafficMegabytes}) => trafficMegabytes)),
  allMegabytes: Math.max(...runs.map(({allMegabytes}) => allMegabytes)),
  peakMegabytes: Math.max(...runs.map(({peakMegabytes}) => peakMegabytes)),
  connections: Math.max(...runs.map(({connections}) => connections)),
});

export const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

export function header(...titles: string[]): void {
  console.log();
  row(...titles);
  console.log(`|${'---|'.repeat(titles.length)}`);
}
