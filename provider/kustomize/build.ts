// Runs kustomize, or the copy of it in kubectl.
import {statSync} from 'node:fs';
import {devNull} from 'node:os';
import {basename, resolve} from 'node:path';
import which from 'which';
import type {Session} from '../engine/session/session.ts';
import {MAX_BYTES} from '../support/limits.ts';
import {NotStarted, Overrun, ProgramFailure, programSlots, runProgram} from '../support/program.ts';
import {shipped} from '../support/shipped.ts';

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

export async function build(folder: string, flags: readonly string[], session: Session): Promise<string> {
  const {settings, signal, runState} = session;
  const program = await programOf(settings);
  // An absolute path cannot be taken for a flag or an address.
  const args = [basename(program).startsWith('kubectl') ? 'kustomize' : 'build', resolve(folder), ...flags];
  // Rendering needs no cluster, and kubectl's preferences file could add flags.
  const env = {...process.env, KUBECONFIG: devNull, KUBERC: 'off'};
  const call = {env, signal, mostBytes: MAX_BYTES, slots: runState.get(programSlots)};
  try {
    return await runProgram(program, args, {...call, causeIn: (_, stderr) => withoutValues(stderr)});
  } catch (error) {
    if (!(error instanceof ProgramFailure || error instanceof Overrun || error instanceof NotStarted)) throw error;
    const cause = error instanceof NotStarted ? `${program} could not be run (${error.message}).` : error.message;
    throw new BuildFailure(cause, `${basename(program)} ${args[0]}`);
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
