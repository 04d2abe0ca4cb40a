// Runs kustomize, or the copy of it in kubectl.
import {execFile} from 'node:child_process';
import {statSync} from 'node:fs';
import {devNull} from 'node:os';
import {basename, resolve} from 'node:path';
import {promisify} from 'node:util';
import which from 'which';
import type {Session} from '../engine/session/session.ts';
import {endAtExit} from '../support/at-exit.ts';
import {MAX_BYTES} from '../support/limits.ts';
import {shipped} from '../support/shipped.ts';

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

export interface OverlayOptions {
  /** Lets `helmCharts` run Bowline's own helm. */
  enableHelm?: boolean;
  /** Lets a kustomization read files outside its own folder. */
  loadAnywhere?: boolean;
}

/** Plugins stay off, since no flag turns them on. */
export async function renderOverlay(folder: string, session: Session, options: OverlayOptions = {}): Promise<string> {
  if (!statSync(folder, {throwIfNoEntry: false})?.isDirectory())
    throw new Error(`There is no folder ${folder}. A relative path starts at ${resolve()}.`);
  const flags = [
    ...(options.enableHelm ? ['--enable-helm', `--helm-command=${helmOf(session.settings)}`] : []),
    ...(options.loadAnywhere ? ['--load-restrictor=LoadRestrictionsNone'] : []),
  ];
  return build(folder, flags, session).catch((error: unknown) => {
    if (!(error instanceof BuildFailure)) throw error;
    const advice = `Values are left out here. To see them, run: ${[error.command, folder, ...flags].join(' ')}`;
    throw new Error(`${folder} could not be rendered: ${error.message}\n\n${advice}`, {cause: error});
  });
}

const helmOf = ({helmPath}: Session['settings']) => helmPath ?? shipped('helm') ?? 'helm';

/** The message has no value of any object. */
class BuildFailure extends Error {
  constructor(
    cause: string,
    readonly command: string,
  ) {
    super(cause);
  }
}

export async function build(folder: string, flags: readonly string[], {settings, signal}: Session): Promise<string> {
  const program = await programOf(settings);
  // An absolute path cannot be taken for a flag or an address.
  const args = [basename(program).startsWith('kubectl') ? 'kustomize' : 'build', resolve(folder), ...flags];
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
    throw new BuildFailure(cause || `it ended with ${code}`, `${basename(program)} ${args[0]}`);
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
