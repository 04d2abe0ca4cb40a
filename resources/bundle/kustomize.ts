// Renders an overlay with kustomize, or with the copy of it in kubectl.
import {execFile} from 'node:child_process';
import {statSync} from 'node:fs';
import {devNull} from 'node:os';
import {basename, resolve} from 'node:path';
import {promisify} from 'node:util';
import which from 'which';
import type {Session} from '../../provider/engine/common/session.ts';
import {MAX_BYTES} from '../../provider/support/limits.ts';

const TIME_LIMIT_MS = 300_000;
const STDERR_SHOWN = 2000;

async function programOf({kustomizePath}: Session['settings']): Promise<string> {
  for (const name of kustomizePath ? [kustomizePath] : ['kustomize', 'kubectl']) {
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
    return (await promisify(execFile)(program, args, {env, signal, maxBuffer: MAX_BYTES, timeout: TIME_LIMIT_MS}))
      .stdout;
  } catch (error) {
    signal.throwIfAborted();
    const {stderr = '', code, killed} = error as {stderr?: string; code?: unknown; killed?: boolean};
    const tooLarge = code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
    const cause = tooLarge
      ? 'it printed more than 64 MB'
      : killed
        ? 'it did not finish in 5 minutes'
        : withoutValues(stderr);
    throw new Error(`${basename(program)} could not render ${folder}: ${cause || `it ended with ${code}`}`, {
      cause: error,
    });
  }
}

/** A fault in a generator is reported with all its literals, and one in a patch with the whole patch. */
const withoutValues = (stderr: string): string =>
  stderr
    .replace(/literal sources \[[^]*/, 'literal sources: one is not of the form KEY=VALUE, or repeats a key')
    .replace(/(patch:? |from \[)"[^]*?(?<!\\)"/g, '$1"…"')
    .trim()
    .slice(-STDERR_SHOWN);
