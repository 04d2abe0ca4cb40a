import {spawn, type ChildProcess} from 'node:child_process';
import {once} from 'node:events';

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Gets the process, for example to interrupt it. */
  onStart?: (child: ChildProcess) => void;
}

export async function run(
  command: string,
  args: readonly string[],
  {cwd, env, onStart}: RunOptions = {},
): Promise<Finished> {
  const child = spawn(command, args, {cwd, env, stdio: ['ignore', 'pipe', 'pipe']});
  const output = {stdout: '', stderr: ''};
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  onStart?.(child);
  const [code] = (await once(child, 'close')) as [number | null];
  return {code: code ?? 1, ...output};
}
