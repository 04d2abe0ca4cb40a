import {SharedTask} from '../support/async.ts';
import type {ClientIdentity} from './connection.ts';
import {ConfigError} from './errors.ts';
import {runExecPlugin} from './exec-plugin.ts';
import {readText} from './files.ts';
import type {OidcLogin} from './oidc.ts';
import type {Credential, Log} from './types.ts';

const TOKEN_FILE_LIFETIME_MS = 60_000;
const EXPIRY_MARGIN_MS = 5000;
/** A plugin or issuer whose clock is wrong must not be asked for every request. */
const SHORTEST_LIFETIME_MS = 1000;

/** Hands out the current credential, and renews it once however many calls are waiting. */
export class Credentials {
  #current?: Credential;
  #renewal?: SharedTask<Credential>;
  #lastFileToken?: string;
  #oidcLogin?: OidcLogin;

  constructor(
    private readonly identity: ClientIdentity,
    private readonly env: NodeJS.ProcessEnv,
    private readonly log: Log,
  ) {}

  async current(signal: AbortSignal): Promise<Credential> {
    if (this.#current && Date.now() < this.#current.renewAt) return this.#current;
    if (this.#renewal?.state !== 'running') {
      this.#renewal = new SharedTask(async (shared) => (this.#current = await this.#obtain(shared)));
    }
    return this.#renewal.wait(signal);
  }

  /** Drops a credential that the server refused. Says whether another may be had. */
  discard(refused: Credential): boolean {
    if (!this.identity.exec && !this.identity.tokenFile) return false;
    if (this.#current === refused) this.#current = undefined;
    return true;
  }

  async #obtain(signal: AbortSignal): Promise<Credential> {
    const {exec, oidc, tokenFile, token, certificate} = this.identity;
    if (oidc) {
      const {OidcLogin} = await import('./oidc.ts');
      const current = await (this.#oidcLogin ??= new OidcLogin(oidc, this.env, this.log)).idToken(signal);
      const renewAt = Math.max(current.renewAt, Date.now() + SHORTEST_LIFETIME_MS);
      return {headers: this.#headers(current.token.trim()), certificate, renewAt};
    }
    if (tokenFile) {
      return {
        headers: this.#headers(this.#readToken(tokenFile)),
        certificate,
        renewAt: Date.now() + TOKEN_FILE_LIFETIME_MS,
      };
    }
    if (!exec) return {headers: this.#headers(token), certificate, renewAt: Infinity};
    this.log('debug', `Running the exec plugin ${exec.command}`);
    const issued = await runExecPlugin(exec, this.env, signal);
    const lifetime = (issued.expiresAt ?? Infinity) - Date.now();
    const renewAt = Date.now() + Math.max(lifetime - EXPIRY_MARGIN_MS, lifetime / 2, SHORTEST_LIFETIME_MS);
    return {headers: this.#headers(issued.token), certificate: issued.certificate, renewAt};
  }

  /** A file caught in the middle of its rotation leaves the last token in use. */
  #readToken(file: string): string {
    const fallback = this.#lastFileToken || this.identity.token;
    try {
      this.#lastFileToken = readText(file, 'the token file').trim() || fallback;
    } catch (error) {
      if (!fallback) throw error;
      return fallback;
    }
    if (!this.#lastFileToken) throw new ConfigError(`The token file ${file} is empty.`);
    return this.#lastFileToken;
  }

  #headers(token: string | undefined): Credential['headers'] {
    const {basic, impersonation} = this.identity;
    const headers: Credential['headers'] = {};
    for (const [name, value] of Object.entries(impersonation ?? {})) headers[name] = [value].flat().map(asHeaderBytes);
    if (token && /[^ -~]/.test(token))
      throw new ConfigError('The token holds a line break or a character outside ASCII.');
    if (token) headers.authorization = `Bearer ${token}`;
    if (basic) headers.authorization = `Basic ${Buffer.from(`${basic.username}:${basic.password}`).toString('base64')}`;
    return headers;
  }
}

/** Node writes headers as Latin-1, and the server reads UTF-8. */
const asHeaderBytes = (text: string): string => Buffer.from(text).toString('latin1');
