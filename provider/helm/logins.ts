// Hands helm the logins at registries, in a file that lasts as long as the call.
import {readFile} from 'node:fs/promises';
import type {RegistryLogin} from '../engine/session/session.ts';
import {objectOf, omit, type Json, type JsonObject} from '../support/json.ts';
import {runHelm, writeJson, type Helm} from './program.ts';

const hostOf = (url: string) => url.replace(/^[a-z]+:\/\/([^/]*@)?|\/.*/gi, '').toLowerCase();

/** Docker Hub's logins are filed under its older address. */
const keyOf = (url: string) =>
  /^((registry-1|index)\.)?docker\.io$/.test(hostOf(url)) ? 'https://index.docker.io/v1/' : hostOf(url);

/** Of several for one registry, the last holds, as when each is a `helm registry login`. */
export const loginFor = (url: string, {registries = []}: Pick<Helm, 'registries'>): RegistryLogin | undefined =>
  registries.findLast((login) => keyOf(login.url) === keyOf(url));

/** A file of logins with these laid over it. A credential store would win over them, so it keeps only its own hosts. */
export function withLogins(saved: JsonObject, logins: readonly RegistryLogin[]): JsonObject {
  const auths = Object.fromEntries(
    logins.map(({url, username, password}) => [
      keyOf(url),
      {auth: Buffer.from(`${username}:${password}`).toString('base64')},
    ]),
  );
  const {credsStore} = saved;
  const stored = credsStore ? Object.keys(objectOf(saved.auths)).map((host) => [host, credsStore] as const) : [];
  const helpers = {...Object.fromEntries(stored), ...objectOf(saved.credHelpers)};
  return {auths: {...objectOf(saved.auths), ...auths}, credHelpers: omit(helpers, Object.keys(auths))};
}

const written = async (folder: string, logins: JsonObject) => ({
  HELM_REGISTRY_CONFIG: await writeJson(folder, 'registry.json', logins),
});

export const onlyLogin = (login: RegistryLogin, folder: string): Promise<NodeJS.ProcessEnv> =>
  written(folder, withLogins({}, [login]));

/** For a chart's dependencies, which may be in any registry: the provider's logins, and helm's own. */
export async function allLogins(helm: Helm, folder: string): Promise<NodeJS.ProcessEnv> {
  if (!helm.registries?.length) return {};
  const file = (await runHelm(helm, ['env', 'HELM_REGISTRY_CONFIG'])).trim();
  const saved = await readFile(file, 'utf8')
    .then((text) => objectOf(JSON.parse(text) as Json))
    // Whoever has never logged in has no such file.
    .catch(() => ({}));
  return written(folder, withLogins(saved, helm.registries));
}

const REFUSED = /\b(status code|status:?) 40[13]\b|unauthorized|basic credential not found|no basic auth credentials/i;

/** What to do, if helm's message says that the registry wants another login. */
export function loginAdvice(url: string, message: string, {username}: {username?: string}, helm: Helm) {
  if (!REFUSED.test(message)) return undefined;
  const host = hostOf(url);
  if (username) return `${host} refused the login. Check repository_username and repository_password, and the address.`;
  if (loginFor(url, helm)) return `${host} refused the provider's login. Check that it is current, and the address.`;
  return `${host} wants a login. Give it one in the provider block, or run "helm registry login ${host}".`;
}
