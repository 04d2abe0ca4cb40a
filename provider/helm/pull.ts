// Downloads a chart with helm. Credentials reach it in files that last as long as the call.
import {mkdir, readdir} from 'node:fs/promises';
import {join, resolve} from 'node:path';
import {isLoopback} from '../kube/proxy.ts';
import {arrayOf, dig, textIn, type Json} from '../support/json.ts';
import {ProgramFailure} from '../support/program.ts';
import {redact} from '../support/redact.ts';
import {loginFor, onlyLogin} from './logins.ts';
import {inScratch} from '../support/scratch.ts';
import {causesIn, runHelm, writeJson, type Helm} from './program.ts';
import type {RemoteSource} from './source.ts';

export interface Access {
  username?: string;
  password?: string;
  caFile?: string;
  certFile?: string;
  keyFile?: string;
  /** Sends the credentials to other hosts that the repository's index names, too. */
  passCredentials?: boolean;
  /** Checks the chart's signature. */
  verify?: boolean;
  keyring?: string;
}

const ALIAS = 'repository';

export const flagIf = (name: string, value: string | undefined): string[] => (value ? [`--${name}=${value}`] : []);

/** Gives `use` the archive, which is removed afterwards. `version` may be a range. */
export const pullChart = <T>(
  source: RemoteSource,
  version: string | undefined,
  access: Access,
  helm: Helm,
  use: (archive: string) => Promise<T>,
): Promise<T> =>
  inScratch(async (folder) => {
    const destination = join(folder, 'pulled');
    await mkdir(destination);
    const {reference, env} = await prepare(source, access, helm, folder);
    const args = [
      ...flagIf('destination', destination),
      ...flagIf('version', source.type === 'archive' ? undefined : version),
      ...flagIf('ca-file', access.caFile),
      ...flagIf('cert-file', access.certFile),
      ...flagIf('key-file', access.keyFile),
      ...(access.verify ? ['--verify', ...flagIf('keyring', access.keyring)] : []),
    ];
    const pull = (...more: string[]) => runHelm(helm, ['pull', ...args, ...more, '--', reference], {env});
    await pull().catch((error: unknown) => {
      // As with container images, a registry on this machine need not have TLS.
      const isPlain = error instanceof ProgramFailure && error.message.includes('HTTP response to HTTPS client');
      if (!isPlain || source.type !== 'oci' || !isLoopback(registryOf(source.url))) throw error;
      return pull('--plain-http');
    });
    const [archive = ''] = (await readdir(destination)).filter((name) => !name.endsWith('.prov'));
    return use(join(destination, archive));
  });

const registryOf = (reference: string) => new URL(reference.replace(/^oci:/, 'https:'));

async function prepare(
  source: RemoteSource,
  access: Access,
  helm: Helm,
  folder: string,
): Promise<{reference: string; env?: NodeJS.ProcessEnv}> {
  const {username, password = ''} = access;
  if (source.type === 'named') {
    if (!username) return {reference: `${source.repository}/${source.name}`};
    const url = await urlOfNamed(source.repository, helm);
    return prepare({type: 'repository', url, name: source.name}, access, helm, folder);
  }
  if (source.type === 'oci') {
    const login = username ? {url: source.url, username, password} : loginFor(source.url, helm);
    return {reference: source.url, env: login && (await onlyLogin(login, folder))};
  }

  if (source.type === 'archive' && !username && (await isUnderSavedRepository(source.url, helm)))
    return {reference: source.url};

  const absolute = (file?: string) => file && resolve(file);
  const repository = {
    name: ALIAS,
    url: source.url,
    username,
    password,
    caFile: absolute(access.caFile),
    certFile: absolute(access.certFile),
    keyFile: absolute(access.keyFile),
    pass_credentials_all: access.passCredentials,
  };
  const env = {
    HELM_REPOSITORY_CONFIG: await writeJson(folder, 'repositories.yaml', {repositories: [repository]}),
    HELM_REPOSITORY_CACHE: folder,
  };
  if (source.type === 'repository') {
    // Helm 3 reports a repository that it cannot read, and still succeeds.
    const [cause] = causesIn(await runHelm(helm, ['repo', 'update'], {env}));
    if (cause) throw new ProgramFailure(redact(cause, helm.secrets));
    return {reference: `${ALIAS}/${source.name}`, env};
  }
  // Helm gives an address the credentials of the repository whose index lists it.
  const entries = {chart: [{apiVersion: 'v2', name: 'chart', version: '0.0.0', urls: [source.url]}]};
  await writeJson(folder, `${ALIAS}-index.yaml`, {apiVersion: 'v1', entries});
  return {reference: `${ALIAS}/chart`, env};
}

const savedRepositories = async (helm: Helm) =>
  arrayOf(JSON.parse(await runHelm(helm, ['repo', 'list', '--output=json'])) as Json);

/** Only then is helm shown the user's repositories, since it fails if any of them has no index in its cache. */
async function isUnderSavedRepository(url: string, helm: Helm): Promise<boolean> {
  // Helm 3 may fail for want of any.
  const saved = await savedRepositories(helm).catch((error: unknown) =>
    error instanceof ProgramFailure ? [] : Promise.reject(error),
  );
  const originOf = (address = '') => (URL.canParse(address) ? new URL(address).origin : address);
  return saved.some((entry) => originOf(textIn(entry, 'url')) === originOf(url));
}

async function urlOfNamed(name: string, helm: Helm): Promise<string> {
  const listed = await savedRepositories(helm);
  const url = textIn(
    listed.find((entry) => dig(entry, 'name') === name),
    'url',
  );
  if (!url) throw new ProgramFailure(`repo ${name} not found`);
  return url;
}
