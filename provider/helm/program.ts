// Runs helm, which is never left to find a cluster or a release by itself.
import {writeFile} from 'node:fs/promises';
import {devNull} from 'node:os';
import {join} from 'node:path';
import type {RegistryLogin} from '../engine/session/session.ts';
import type {Semaphore} from '../support/async.ts';
import type {Json} from '../support/json.ts';
import {stringifyForYaml} from '../support/exact-json.ts';
import {NotStarted, ProgramFailure, runProgram, type ProgramCall} from '../support/program.ts';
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

const MOST_BYTES = 128 * 2 ** 20;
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

type ChartCall = Omit<Helm, 'path'> & Pick<ProgramCall, 'input' | 'env'>;

/** Runs helm or a post-renderer, whose errors may quote the release's secrets. */
export const runForChart = (file: string, args: readonly string[], call: ChartCall): Promise<string> =>
  runProgram(file, args, {
    ...call,
    mostBytes: MOST_BYTES,
    causeIn: (stdout, stderr) => withoutSecrets([...causesIn(stdout), stderr].join('\n').trim(), call.secrets),
  });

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
      // No later run would read a cache of the cluster's kinds, and it is a file for each group.
      KUBECACHEDIR: devNull,
      HELM_DRIVER: 'memory',
      HELM_MEMORY_DRIVER_DATA: await writeJson(folder, 'releases', call.releases ?? []),
      ...call.env,
    };
    log('debug', `Running helm ${args[0]}`);
    try {
      return await runForChart(helm.path ?? shipped('helm') ?? 'helm', args, {...helm, input: call.input, env});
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
