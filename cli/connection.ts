import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import {delimiter, join} from 'node:path';
import {standaloneSession, type Session} from '../provider/engine/session/session.ts';
import {connect, type ConnectionSettings} from '../provider/kube/index.ts';
import {note} from './report.ts';

export interface ClusterOptions {
  kubeconfig?: string;
  context?: string;
}

/** The provider's own variables win. Unlike the provider, a command that only reads may go where kubectl would. */
function connection({kubeconfig, context}: ClusterOptions): ConnectionSettings {
  const {KUBE_CONFIG_PATH, KUBE_CONFIG_PATHS, KUBE_HOST, KUBECONFIG} = process.env;
  if (kubeconfig || KUBE_CONFIG_PATH || KUBE_CONFIG_PATHS || KUBE_HOST)
    return {configPath: kubeconfig, configContext: context};
  const usual = KUBECONFIG ? KUBECONFIG.split(delimiter) : [join(homedir(), '.kube', 'config')];
  const configPaths = usual.filter((file) => existsSync(file));
  if (!configPaths.length)
    throw new Error(`There is no kubeconfig at ${usual.join(' or ')}. Name one with --kubeconfig.`);
  return {configPaths, configContext: context};
}

export function sessionFor(options: ClusterOptions): Session {
  const log = (level: string, message: string) => level === 'warn' && note(message);
  return standaloneSession(connect(connection(options), {ambient: !options.kubeconfig, log}));
}
