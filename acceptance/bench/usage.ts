import {readdirSync, readFileSync} from 'node:fs';

const SAMPLE_MS = 25;
const TICKS_PER_SECOND = 100;

export interface Usage {
  cpuSeconds: number;
  peakMegabytes: number;
  /** The most that the CLI, its plugins and their programs held at once. */
  allMegabytes: number;
}

/** A process may end between two reads. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const proc = (path: string) => orElse(() => readFileSync(`/proc/${path}`, 'utf8'), '');

/** User and system time of a process, and of the children that it has waited for. */
function ticks(pid: number | string): {own: number; children: number} {
  const [user = 0, system = 0, childUser = 0, childSystem = 0] = (proc(`${pid}/stat`).split(') ')[1] ?? '')
    .split(' ')
    .slice(11, 15)
    .map(Number);
  return {own: user + system, children: childUser + childSystem};
}

/** Of all the programs that this process has run to their end, and of theirs. */
export const childrenCpuSeconds = (): number => ticks('self').children / TICKS_PER_SECOND;

const childrenOf = (pid: number | string) =>
  orElse(() => readdirSync(`/proc/${pid}/task`), [])
    .flatMap((thread) => proc(`${pid}/task/${thread}/children`).split(' '))
    .filter(Boolean);

/** Until it has started its own program, a child has its parent's name and shows its memory. */
function megabytesUnder(pid: number | string, parent?: string): number {
  const status = proc(`${pid}/status`);
  const name = /^Name:\s+(.*)/.exec(status)?.[1];
  const own = name === parent ? 0 : Number(/VmRSS:\s+(\d+)/.exec(status)?.[1] ?? 0) / 1024;
  return childrenOf(pid).reduce((sum, child) => sum + megabytesUnder(child, name), own);
}

/** Follows the plugins of a running Terraform through /proc, without standing between the two. Linux only. */
export function followPlugins(pid: number): () => Usage {
  const usage = {cpuSeconds: 0, peakMegabytes: 0, allMegabytes: 0};
  const timer = setInterval(() => {
    const ended = ticks(pid).children;
    const plugins = childrenOf(pid);
    usage.allMegabytes = Math.max(usage.allMegabytes, megabytesUnder(pid));
    const total = plugins.reduce((sum, plugin) => sum + ticks(plugin).own, ended);
    usage.cpuSeconds = Math.max(usage.cpuSeconds, total / TICKS_PER_SECOND);
    for (const plugin of plugins) {
      const status = proc(`${plugin}/status`);
      // Until it has started its own program, a child shows its parent's memory.
      if (/^Name:\s+(terraform|tofu)$/m.test(status)) continue;
      usage.peakMegabytes = Math.max(usage.peakMegabytes, Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? 0) / 1024);
    }
  }, SAMPLE_MS);
  return () => {
    clearInterval(timer);
    return usage;
  };
}
