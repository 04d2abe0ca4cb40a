// Renders an overlay with kustomize, or with the copy of it in kubectl.
import {execFile} from 'node:child_process';
import {statSync} from 'node:fs';
import {devNull} from 'node:os';
import {basename, resolve} from 'node:path';
import {promisify} from 'node:util';
import which from 'which';
import type {Session} from '../../provider/engine/common/session.ts';
import {endAtExit} from '../../provider/support/at-exit.ts';
import {MAX_BYTES} from '../../provider/support/limits.ts';
import {shipped} from '../../provider/support/shipped.ts';

const TIME_LIMIT_MS = 300_000;
const STDERR_SHOWN = 2000;

async function programOf({kustomizePath}: Session['settings']): Promise<string> {
  for (const name of kustomizePath ? [kustomizePath] : [shipped('kustomize') ?? 'kustomize', 'kubectl']) {
    const found = await which(name, {nothrow: true});
    if (found) return found;
  }
  throw new Error(
    kustomizePath
      ? `The provider's kustomize_path is ${kustomizePath}, and there is no such program.`
      : "Neither kustomize nor kubectl is on PATH. Install one of them, or name it in the provider's kustomize_path.",
  );
}

/** Plugins and Helm stay off, since no flag turns them on. */
export async function renderOverlay(folder: string, {settings, signal}: Session): Promise<string> {
  if (!statSync(folder, {throwIfNoEntry: false})?.isDirectory())
    throw new Error(`There is no folder ${folder}. A relative path starts at ${resolve()}.`);
  const program = await programOf(settings);
  // An absolute path cannot be taken for a flag or an address.
  const args = [basename(program).startsWith('kubectl') ? 'kustomize' : 'build', resolve(folder)];
  // Rendering needs no cluster, and kubectl's preferences file could add flags.
  const env = {...process.env, KUBECONFIG: devNull, KUBERC: 'off'};
  try {
    const running = promisify(execFile)(program, args, {env, signal, maxBuffer: MAX_BYTES, timeout: TIME_LIMIT_MS});
    endAtExit(running.child);
    return (await running).stdout;
  } catch (error) {
    signal.throwIfAborted();
    const {stderr = '', code, killed} = error as {stderr?: string; code?: unknown; killed?: boolean};
    const tooLarge = code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
    const cause = tooLarge
      ? 'it printed more than 64 MB'
      : killed
        ? 'it did not finish in 5 minutes'
        : withoutValues(stderr);
    throw new Error(
      `${basename(program)} could not render ${folder}: ${cause || `it ended with ${code}`}\n\nValues are left out here. To see them, run: ${basename(program)} ${args[0]} ${folder}`,
      {
        cause: error,
      },
    );
  }
}

const FILE_OR_ID = /['"[]((?:[\w./-]+\.(?:ya?ml|json|env|properties)|\/[\w./-]+|\w+\.v\w+\.[\w.-]+\/[\w.:-]+))['"\]]/g;

/** kustomize quotes whatever it stumbles over, a secret too. Of all that it quotes, only files and objects' names stay. */
const withoutValues = (stderr: string): string =>
  (/^error: ([^]*)/im.exec(stderr)?.[1] ?? stderr)
    .replace(/\[(noGrp|noNs)\]/g, '$1')
    .replace(/(?<=invalid literal source )[^]*/, '…')
    .replace(/map\[string\]interface \{\}\(nil\): |err='|'(?=: must build)/g, '')
    .replace(FILE_OR_ID, '$1')
    .replace(/(?<=unknown field )"(\w+)"/g, '$1')
    .replace(/`[^]*`|'[^]*'|"[^]*"|\[[^]*\]|\{[^]*\}/g, '…')
    .replace(/(\S*=|['"`[{\n])[^]*/, (rest) => (rest.trim() ? '…' : ''))
    .slice(0, STDERR_SHOWN);
