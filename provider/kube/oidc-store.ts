// Keeps an auth-provider's tokens in its kubeconfig, where kubectl and later launches find them.
import {writeFileSync} from 'node:fs';
import lockfile from 'proper-lockfile';
import {decodeFirstDocument} from '../objects/yaml/decode.ts';
import {encodeYaml} from '../objects/yaml/encode.ts';
import {plainScalar} from '../objects/yaml/scalars.ts';
import {sleep} from '../support/async.ts';
import {arrayOf, dig, isObject, objectOf, textIn, type Json} from '../support/json.ts';
import {codeOf} from './errors.ts';
import {readText} from './files.ts';
import type {OidcClient, OidcTokens} from './oidc-issuer.ts';

const LOCK_POLL_MS = 50;

export interface OidcUser extends OidcClient, OidcTokens {
  name: string;
  file: string;
}

/** Keeps the spelling of a number such as 0123, which may be a password. */
function rewritableScalar(text: string): Json {
  const value = plainScalar(text);
  return value === null || typeof value === 'boolean' || (String(value) === text && text !== 'NaN') ? value : text;
}

function read({file, name, issuer, clientId}: OidcUser) {
  const kubeconfig = objectOf(decodeFirstDocument(readText(file, 'the kubeconfig'), rewritableScalar));
  const entry = arrayOf(kubeconfig.users).find((user) => textIn(user, 'name') === name);
  const config = dig(entry, 'user', 'auth-provider', 'config');
  // The tokens of one login must not reach the issuer, or the entry, of another.
  if (!isObject(config) || textIn(config, 'idp-issuer-url') !== issuer || textIn(config, 'client-id') !== clientId)
    throw new Error('the user has changed or is gone');
  return {kubeconfig, config};
}

/** Undefined when the file no longer has them. */
export function storedTokens(user: OidcUser): OidcTokens | undefined {
  try {
    const {config} = read(user);
    return {idToken: textIn(config, 'id-token'), refreshToken: textIn(config, 'refresh-token')};
  } catch {
    return undefined;
  }
}

/** Writes in place, as kubectl does, so that a link, a mount, the owner and the mode all stay. */
export function storeTokens(user: OidcUser, {idToken, refreshToken}: OidcTokens): void {
  const {kubeconfig, config} = read(user);
  if (idToken) config['id-token'] = idToken;
  if (refreshToken) config['refresh-token'] = refreshToken;
  writeFileSync(user.file, encodeYaml(kubeconfig));
}

/** Takes the lock that kubectl takes to write the file, and gives the way to release it. */
export async function lockKubeconfig(file: string, signal: AbortSignal): Promise<() => Promise<void>> {
  for (;;) {
    try {
      const release = await lockfile.lock(file, {realpath: false, onCompromised() {}});
      return () => release().catch(() => {});
    } catch (error) {
      // A read-only folder has no room for a lock, and its tokens can still be refreshed.
      if (codeOf(error) !== 'ELOCKED') return async () => {};
      await sleep(LOCK_POLL_MS, signal);
    }
  }
}
