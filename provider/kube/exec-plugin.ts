import * as z from 'zod/mini';
import {isObject} from '../support/json.ts';
import {lazy} from '../support/lazy.ts';
import {ConfigError} from './errors.ts';
import {parseSettings} from './files.ts';
import type {ExecSettings} from './settings.ts';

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
  const {runProcess} = await import('./exec-process.ts');
  const spec = {interactive: false, cluster: plugin.cluster};
  const KUBERNETES_EXEC_INFO = JSON.stringify({apiVersion: plugin.apiVersion, kind: 'ExecCredential', spec});
  const {stdout, stderr, failure} = await runProcess(
    {...plugin, env: {...plugin.env, KUBERNETES_EXEC_INFO}},
    env,
    signal,
  );
  const outcome = failure ?? (await parseOutput(stdout.trim(), plugin.apiVersion));
  if (typeof outcome !== 'string') return outcome;
  const parts = [
    `The exec plugin "${plugin.command}" ${outcome}.`,
    (await stderr()).trim(),
    plugin.installHint?.trim(),
  ];
  throw new ConfigError(parts.filter(Boolean).join('\n\n'));
}

/** The credential, or what is wrong with the output, which is never quoted. */
async function parseOutput(stdout: string, apiVersion: string): Promise<ExecCredential | string> {
  if (!stdout) return 'printed nothing';
  const document = await parseSettings(stdout).catch(() => undefined);
  if (!isObject(document)) return 'printed something other than JSON or a YAML mapping';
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
