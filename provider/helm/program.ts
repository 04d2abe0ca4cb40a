// Runs helm, which is never left to find a cluster or a release by itself.
import {execFile} from 'node:child_process';
import {writeFile} from 'node:fs/promises';
import {availableParallelism} from 'node:os';
import {join} from 'node:path';
import type {RegistryLogin} from '../engine/session/session.ts';
import {Semaphore} from '../support/async.ts';
import {endAtExit} from '../support/at-exit.ts';
import type {Json} from '../support/json.ts';
import {stringifyForYaml} from '../support/exact-json.ts';
import {redact} from '../support/redact.ts';
import {inScratch} from '../support/scratch.ts';
import {shipped} from '../support/shipped.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {log} from '../terraform/log.ts';

export interface Helm {
  /** From the provider block. Without it, the package's own `helm` runs, or else that on PATH. */
  path?: string;
  /** From the provider block too: where helm's configuration is, and logins beside its own. */
  variables?: Readonly<Record<string, string>>;
  registries?: readonly RegistryLogin[];
  signal: AbortSignal;
  /** What no message may quote. */
  secrets: readonly string[];
  /** For each run of a program. */
  limitSeconds?: number;
  /** The run's, from `programSlots`. */
  slots?: Semaphore;
}

/** A helm takes 50 MB or more, and more of them than there are cores finish no sooner. */
export const programSlots = (): Semaphore => new Semaphore(Math.min(Math.max(availableParallelism(), 2), 4));

/** A program ran and failed. The message is its own, without secrets. */
export class ProgramFailure extends Error {}

/** A program could not be started. */
export class NotStarted extends Error {}

/** A program ran for too long or printed too much, and was ended. */
export class Overrun extends Error {}

export const LIMIT_SECONDS = 300;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MOST_MEGABYTES = 128;
/** No server can listen on port 0. */
const NO_SERVER = 'http://127.0.0.1:0';
const STEERING = /^(HELM_(KUBE|DEBUG|NAMESPACE|DRIVER|MEMORY_DRIVER|QPS|BURST)|KUBERNETES_(SERVICE|MASTER))/;

/** `helm lint` and `helm repo update` print their causes among their other output. */
export const causesIn = (stdout: string): string[] =>
  [...stdout.matchAll(/^(\[ERROR\].*)|Unable to get an update.*\n\t(.*)/gm)].map(
    ([, lint, update]) => lint ?? update ?? '',
  );

/** Where a YAML error quotes the text that it stumbled over. That may be a piece of a secret, or a Secret's value. */
const QUOTED_YAML = /(?<=yaml: unknown anchor )'.*'|(?<=invalid map key: ).*|(?<=!!\w+ )`[^`]*`/g;

/** A schema's refusal has the value in single quotes, which gives away even a short one. */
export const withoutSecrets = (text: string, secrets: readonly string[]): string =>
  secrets
    .reduce((rest, secret) => rest.replaceAll(`'${secret}'`, '(sensitive)'), redact(text, secrets))
    .replace(QUOTED_YAML, '…');

type ProgramCall = Omit<Helm, 'path'> & {input?: string; env?: NodeJS.ProcessEnv};

export const runProgram = (file: string, args: readonly string[], call: ProgramCall): Promise<string> =>
  call.slots ? call.slots.run(call.signal, () => execute(file, args, call)) : execute(file, args, call);

function execute(file: string, args: readonly string[], call: ProgramCall): Promise<string> {
  const {input = '', env, signal, secrets, limitSeconds = LIMIT_SECONDS} = call;
  return new Promise((resolve, reject) => {
    const limits = {
      maxBuffer: MOST_MEGABYTES * 2 ** 20,
      timeout: Math.min(Math.ceil(limitSeconds * 1000), LONGEST_TIMER_MS),
    };
    // Helm catches a gentler signal, and a template that loops never looks at it.
    const child = execFile(file, args, {env, signal, ...limits, killSignal: 'SIGKILL'}, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (signal.aborted) {
        child.kill('SIGKILL');
        return reject(signal.reason);
      }
      if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        return reject(new Overrun(`It printed more than ${MOST_MEGABYTES} MB.`));
      if (error.killed)
        return reject(new Overrun(`It did not finish within ${limitSeconds} s. A longer timeout allows more.`));
      // Node's own message repeats the arguments.
      if (typeof error.code === 'string') return reject(new NotStarted(error.code));
      const said = [...causesIn(stdout), stderr].join('\n').trim();
      reject(
        new ProgramFailure(
          withoutSecrets(said, secrets) || `It ended with ${error.signal ?? `exit code ${error.code}`}.`,
        ),
      );
    });
    endAtExit(child);
    // A program may fail before it reads its input.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export async function writeJson(folder: string, name: string, json: Json): Promise<string> {
  const file = join(folder, name);
  await writeFile(file, stringifyForYaml(json), {mode: 0o600});
  return file;
}

export interface HelmCall {
  input?: string;
  /** The only cluster that helm is told of. */
  server?: string;
  /** The only releases that it sees. */
  releases?: Json[];
  env?: NodeJS.ProcessEnv;
}

/** With releases in memory, helm neither checks nor writes objects. It still reads capabilities and lookups. */
export const runHelm = (helm: Helm, args: readonly string[], call: HelmCall = {}): Promise<string> =>
  inScratch(async (folder) => {
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !STEERING.test(name))),
      ...helm.variables,
      KUBECONFIG: await writeJson(folder, 'kubeconfig', kubeconfigFor(call.server ?? NO_SERVER)),
      KUBECACHEDIR: folder,
      HELM_DRIVER: 'memory',
      HELM_MEMORY_DRIVER_DATA: await writeJson(folder, 'releases', call.releases ?? []),
      ...call.env,
    };
    log('debug', `Running helm ${args[0]}`);
    try {
      return await runProgram(helm.path ?? shipped('helm') ?? 'helm', args, {...helm, input: call.input, env});
    } catch (error) {
      if (error instanceof NotStarted) throw notRunnable(helm, error.message);
      throw error instanceof ProgramFailure ? new ProgramFailure(helmsError(error.message)) : error;
    }
  });

const kubeconfigFor = (server: string): Json => ({
  apiVersion: 'v1',
  kind: 'Config',
  clusters: [{name: 'bowline', cluster: {server}}],
  contexts: [{name: 'bowline', context: {cluster: 'bowline'}}],
  'current-context': 'bowline',
});

/** What helm said, without its log lines and its advice on flags that the user cannot give. */
const helmsError = (said: string): string =>
  said
    .replace(/^(level=(WARN|INFO)|WARNING:|\w+\.go:\d+: |[IWE]\d{4} |Use --debug flag).*\n?/gm, '')
    .replace(/^Error: ((INSTALLATION|UPGRADE) FAILED: )?/gm, '')
    .trim() || said;

function notRunnable({path}: Helm, code: string): Problem {
  const where = path ? `The provider's helm_path is "${path}", which` : `"helm" on PATH (${process.env.PATH ?? ''})`;
  return new Problem(
    'Cannot run helm',
    `${where} ${code === 'ENOENT' ? 'was not found' : `could not be run (${code})`}. Charts are rendered by Helm 3.13 ` +
      'or later, or Helm 4. Install one, and put it on PATH or name it as helm_path in the provider block.',
  );
}
