import * as z from 'zod/mini';
import {lazy} from '../support/lazy.ts';
import {codeOf, ConfigError} from './errors.ts';
import type {ExecSettings} from './settings.ts';

/** Long enough for a login in the browser. */
export const EXEC_TIMEOUT_MS = 300_000;
const STDERR_SHOWN = 2000;

export interface ExecPlugin extends ExecSettings {
  installHint?: string;
  /** `spec.cluster` of the request, for a plugin that asks for it. */
  cluster?: Record<string, unknown>;
}

export interface ExecCredential {
  token?: string;
  certificate?: {cert: string; key: string};
  expiresAt?: number;
}

const outputSchema = lazy(() => {
  const text = z.nullish(z.string());
  return z.object({
    apiVersion: z.string(),
    kind: z.literal('ExecCredential'),
    status: z.object({token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: text}),
  });
});

export async function runExecPlugin(
  plugin: ExecPlugin,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<ExecCredential> {
  const {stdout, stderr, failure} = await run(plugin, env, signal);
  const outcome = failure ?? parseOutput(stdout, plugin.apiVersion);
  if (typeof outcome !== 'string') return outcome;
  const parts = [`The exec plugin "${plugin.command}" ${outcome}.`, stderr.trim(), plugin.installHint?.trim()];
  throw new ConfigError(parts.filter(Boolean).join('\n\n'));
}

async function run(plugin: ExecPlugin, env: NodeJS.ProcessEnv, signal: AbortSignal) {
  const {execFile} = await import('node:child_process');
  const spec = {interactive: false, cluster: plugin.cluster};
  const request = JSON.stringify({apiVersion: plugin.apiVersion, kind: 'ExecCredential', spec});
  const options = {env: {...env, ...plugin.env, KUBERNETES_EXEC_INFO: request}, signal, timeout: EXEC_TIMEOUT_MS};
  return new Promise<{stdout: string; stderr: string; failure?: string}>((resolve) => {
    // Node's messages repeat the arguments, which may be secret, so only codes are passed on.
    try {
      const child = execFile(plugin.command, plugin.args ?? [], options, (error, stdout, stderr) => {
        resolve({stdout, stderr: stderr.slice(-STDERR_SHOWN), failure: error ? describeExit(error) : undefined});
      });
      child.stdin?.end();
    } catch (error) {
      resolve({stdout: '', stderr: '', failure: describeExit({code: codeOf(error)})});
    }
  });
}

function describeExit(exit: {code?: string | number | null; killed?: boolean; signal?: string | null}): string {
  if (exit.code === 'ENOENT') return 'was not found';
  if (typeof exit.code === 'number') return `failed with exit code ${exit.code}`;
  if (exit.code) return `could not be run (${exit.code})`;
  return exit.killed ? `did not finish within ${EXEC_TIMEOUT_MS / 1000} s` : `was ended by ${exit.signal}`;
}

/** The credential, or what is wrong with the output, which is never quoted. */
function parseOutput(stdout: string, apiVersion: string): ExecCredential | string {
  let document: unknown;
  try {
    document = JSON.parse(stdout.trim());
  } catch {
    return stdout.trim() ? 'printed something other than JSON' : 'printed nothing';
  }
  const output = outputSchema().safeParse(document);
  if (!output.success)
    return `printed no ExecCredential: ${output.error.issues[0]?.path.join('.') || 'kind'} is missing or wrong`;
  if (output.data.apiVersion !== apiVersion) {
    return `answered in ${output.data.apiVersion}, but is configured for ${apiVersion}`;
  }
  const {token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp} = output.data.status;
  if (Boolean(cert) !== Boolean(key)) return 'printed only one of a certificate and its key';
  if (!token && !cert) return 'printed neither a token nor a certificate';
  const expiresAt = expirationTimestamp ? Date.parse(expirationTimestamp) : undefined;
  if (Number.isNaN(expiresAt)) return 'printed an expirationTimestamp that is not a time';
  return {token: token?.trim(), certificate: cert && key ? {cert, key} : undefined, expiresAt};
}
