import path from 'node:path';
import {executablesIn, execute} from './executables.ts';

const clients = ['micromamba', 'mamba', 'conda', 'pixi'];

/** Installs one conda-forge package below `scratch` and returns its prefix. */
export async function condaInstall(spec: string, scratch: string, env: NodeJS.ProcessEnv): Promise<string> {
  const [client] = clients.flatMap((name) => executablesIn(env.PATH, name));
  if (!client) throw new Error(`none of ${clients.join(', ')} is on PATH`);
  const prefix = path.join(scratch, 'envs', 'tool');
  const channel = ['--channel', 'conda-forge'];
  // The binaries are static, and the dependencies would bring a kubelet.
  const args =
    path.basename(client) === 'pixi'
      ? ['global', 'install', '--environment', 'tool', ...channel, spec]
      : ['create', '--yes', '--quiet', '--no-deps', '--prefix', prefix, '--override-channels', ...channel, spec];
  try {
    await execute(client, args, {env: {...env, PIXI_HOME: scratch}, timeout: 15 * 60_000, maxBuffer: 2 ** 26});
  } catch (error) {
    const lastLines = String(error).trim().split('\n').slice(-3).join(' ').replace(/\s+/g, ' ');
    throw new Error(`${path.basename(client)} could not install ${spec}: ${lastLines}`, {cause: error});
  }
  return prefix;
}
