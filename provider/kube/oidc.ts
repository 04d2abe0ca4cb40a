// The ID token of a kubeconfig's `oidc` auth-provider, refreshed when it has expired.
import {codeOf, ConfigError, messageOf} from './errors.ts';
import {jsonObject, refreshGrant, type OidcTokens} from './oidc-issuer.ts';
import {lockKubeconfig, storedTokens, storeTokens, type OidcUser} from './oidc-store.ts';
import type {Log} from './types.ts';

/** That of client-go, for clocks that differ. */
const EXPIRY_MARGIN_MS = 10_000;

export interface IdToken {
  token: string;
  renewAt: number;
}

/** A token that states no expiry is left to the server's judgement. */
function withExpiry(token: string): IdToken {
  const {exp} = jsonObject(Buffer.from(token.split('.')[1] ?? '', 'base64url'));
  return {token, renewAt: typeof exp === 'number' ? exp * 1000 - EXPIRY_MARGIN_MS : Infinity};
}

function unexpired({idToken}: OidcTokens): IdToken | undefined {
  const current = idToken ? withExpiry(idToken) : undefined;
  return current && Date.now() < current.renewAt ? current : undefined;
}

export class OidcLogin {
  #tokens: OidcTokens;
  /** What the file last held. It is older than `#tokens` when the file cannot be written. */
  #stored: OidcTokens;

  constructor(
    private readonly user: OidcUser,
    private readonly env: NodeJS.ProcessEnv,
    private readonly log: Log,
  ) {
    this.#tokens = this.#stored = user;
  }

  async idToken(signal: AbortSignal): Promise<IdToken> {
    const current = unexpired(this.#tokens);
    if (current) return current;
    // Each provider block is a process of its own, and a refresh token may be good for one use.
    const release = await lockKubeconfig(this.user.file, signal);
    try {
      const stored = storedTokens(this.user) ?? this.#stored;
      if (stored.idToken !== this.#stored.idToken || stored.refreshToken !== this.#stored.refreshToken)
        this.#tokens = this.#stored = stored;
      return unexpired(this.#tokens) ?? (await this.#refresh());
    } catch (error) {
      const {name, file} = this.user;
      throw new ConfigError(`Cannot refresh the id-token of "${name}" in kubeconfig ${file}. ${messageOf(error)}`);
    } finally {
      await release();
    }
  }

  async #refresh(): Promise<IdToken> {
    const {refreshToken} = this.#tokens;
    if (!refreshToken) throw new Error('It has no refresh-token. Log in again.');
    this.log('debug', `Refreshing the id-token of "${this.user.name}"`);
    const issued = await refreshGrant(this.user, refreshToken, this.env);
    this.#tokens = issued;
    this.#store(issued);
    if (!issued.idToken) throw new Error('The issuer answered without an id_token. Log in with the scope "openid".');
    return withExpiry(issued.idToken);
  }

  #store(tokens: OidcTokens): void {
    try {
      storeTokens(this.user, tokens);
      this.#stored = {...tokens, idToken: tokens.idToken ?? this.#stored.idToken};
    } catch (error) {
      const cause = codeOf(error) || messageOf(error);
      this.log(
        'warn',
        `The new tokens cannot be saved in ${this.user.file} (${cause}). The next run may need a login.`,
      );
    }
  }
}
