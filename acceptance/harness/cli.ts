import {spawn, type ChildProcess} from 'node:child_process';
import {once} from 'node:events';
import {resolveTool} from '../cluster/tools/index.ts';

/** The CLI that `TF` names: `terraform`, `tofu`, either with `@VERSION`, or a path. */
export async function resolveCli(choice = 'terraform', onProgress?: (line: string) => void): Promise<string> {
  const [name = '', version] = (choice || 'terraform').split('@');
  return name === 'terraform' || name === 'tofu' ? resolveTool(name, {version, onProgress}) : choice;
}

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

/** The environment without anything that would steer Terraform or the provider behind a test's back. */
export const cleanEnvironment = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(TF_|KUBE_|KUBECONFIG|KUBERNETES_SERVICE|NODE_OPTIONS)/.test(name),
    ),
  ),
  CHECKPOINT_DISABLE: '1',
  TF_IN_AUTOMATION: '1',
  TF_INPUT: '0',
});

export const mirrorSettings = (...mirrors: string[]): string =>
  `provider_installation {\n${mirrors.map((path) => `  filesystem_mirror {\n    path = ${JSON.stringify(path)}\n  }\n`).join('')}}\n`;
