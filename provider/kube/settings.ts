import {delimiter} from 'node:path';
import {ConfigError} from './errors.ts';

export interface ExecSettings {
  apiVersion: string;
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

/** An empty string counts as unset. Certificates and keys are PEM. */
export interface ConnectionSettings {
  host?: string;
  username?: string;
  password?: string;
  insecure?: boolean;
  tlsServerName?: string;
  clientCertificate?: string;
  clientKey?: string;
  clusterCaCertificate?: string;
  token?: string;
  proxyUrl?: string;
  configPath?: string;
  configPaths?: string[];
  configContext?: string;
  configContextAuthInfo?: string;
  configContextCluster?: string;
  exec?: ExecSettings;
}

/** Fills each unset setting from its KUBE_* variable. */
export function withVariables(settings: ConnectionSettings, env: NodeJS.ProcessEnv): ConnectionSettings {
  return {
    host: settings.host || env.KUBE_HOST,
    username: settings.username || env.KUBE_USER || env.KUBE_USERNAME,
    password: settings.password || env.KUBE_PASSWORD,
    insecure: settings.insecure ?? insecureVariable(env.KUBE_INSECURE),
    tlsServerName: settings.tlsServerName || env.KUBE_TLS_SERVER_NAME,
    clientCertificate: settings.clientCertificate || env.KUBE_CLIENT_CERT_DATA,
    clientKey: settings.clientKey || env.KUBE_CLIENT_KEY_DATA,
    clusterCaCertificate: settings.clusterCaCertificate || env.KUBE_CLUSTER_CA_CERT_DATA,
    token: settings.token || env.KUBE_TOKEN,
    proxyUrl: settings.proxyUrl || env.KUBE_PROXY_URL,
    configPath: settings.configPath || env.KUBE_CONFIG_PATH,
    configPaths: settings.configPaths?.some(Boolean) ? settings.configPaths : env.KUBE_CONFIG_PATHS?.split(delimiter),
    configContext: settings.configContext || env.KUBE_CTX,
    configContextAuthInfo: settings.configContextAuthInfo || env.KUBE_CTX_AUTH_INFO,
    configContextCluster: settings.configContextCluster || env.KUBE_CTX_CLUSTER,
    exec: settings.exec,
  };
}

function insecureVariable(text: string | undefined): boolean | undefined {
  if (!text) return undefined;
  if (/^(1|t|true)$/i.test(text)) return true;
  if (/^(0|f|false)$/i.test(text)) return false;
  throw new ConfigError(`KUBE_INSECURE must be true or false, not "${text}".`);
}
