import {spawn, type ChildProcess, type SpawnOptions} from 'node:child_process';
import {once} from 'node:events';

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

export interface RunOptions extends SpawnOptions {
  /** Gets the process, for example to interrupt it. */
  onStart?: (child: ChildProcess) => void;
}

/** Collects the output, unless `stdio` says otherwise. An exit code other than 0 is no error. */
export async function run(
  command: string,
  args: readonly string[],
  {onStart, ...options}: RunOptions = {},
): Promise<Finished> {
  const child = spawn(command, args, {stdio: ['ignore', 'pipe', 'pipe'], ...options});
  const output = {stdout: '', stderr: ''};
  for (const name of ['stdout', 'stderr'] as const)
    child[name]?.setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  onStart?.(child);
  const [code] = (await once(child, 'close')) as [number | null];
  return {code: code ?? 1, ...output};
}
