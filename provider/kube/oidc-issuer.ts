// Asks an OpenID Connect issuer for new tokens.
import {objectOf, textIn, type Json, type JsonObject} from '../support/json.ts';
import {RETRY_BUDGET} from './budget.ts';
import {chooseProxy, isLoopback} from './proxy.ts';
import {Transport} from './transport.ts';

const MAX_REDIRECTS = 5;
const REQUEST_TIMEOUT_MS = 60_000;
const WORDING = {server: 'the issuer', ca: 'idp-certificate-authority', name: 'idp-issuer-url'};
/** Nothing else of a refusal is shown, since an issuer may repeat what it was sent. */
const OAUTH_ERROR = /^(invalid_(request|client|grant|scope)|unauthorized_client|unsupported_grant_type)$/;

export interface OidcClient {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** Read when it is needed, since a token that is still good works without it. */
  ca(): string | undefined;
}

export interface OidcTokens {
  idToken?: string;
  refreshToken?: string;
}

interface Answer {
  status: number;
  location?: string;
  body: JsonObject;
}

/** Takes no signal: once the issuer has rotated the refresh token, its answer is the only copy. */
export async function refreshGrant(
  client: OidcClient,
  refreshToken: string,
  env: NodeJS.ProcessEnv,
): Promise<OidcTokens> {
  const endpoint = await tokenEndpoint(client, env);
  const {clientId, clientSecret = ''} = client;
  const grant = {grant_type: 'refresh_token', refresh_token: refreshToken};
  const authorization = `Basic ${btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`)}`;
  let answer = await ask(endpoint, client, env, grant, {authorization});
  // Issuers differ in where they take the client's name, and client-go tries the header and then the form.
  if (answer.status >= 400) {
    const form = {...grant, client_id: clientId, ...(clientSecret && {client_secret: clientSecret})};
    answer = await ask(endpoint, client, env, form);
  }
  if (answer.status !== 200 || answer.body.error) {
    const code = OAUTH_ERROR.exec(textIn(answer.body, 'error') ?? '')?.[0];
    throw new Error(`The issuer refused with HTTP ${answer.status}${code ? ` (${code})` : ''}. Log in again.`);
  }
  return {idToken: textIn(answer.body, 'id_token'), refreshToken: textIn(answer.body, 'refresh_token') ?? refreshToken};
}

async function tokenEndpoint(client: OidcClient, env: NodeJS.ProcessEnv): Promise<URL> {
  let url = secureUrl(`${client.issuer.replace(/\/$/, '')}/.well-known/openid-configuration`, 'Its idp-issuer-url');
  for (let hops = 0; ; hops++) {
    const {status, location, body} = await ask(url, client, env);
    if (status === 200) return secureUrl(textIn(body, 'token_endpoint') ?? '', "The issuer's token_endpoint");
    if (status >= 400 || !location || hops === MAX_REDIRECTS)
      throw new Error(`Discovery at ${url.origin} was answered with HTTP ${status}. Check idp-issuer-url.`);
    url = secureUrl(location, "The issuer's redirect", url.href);
  }
}

function secureUrl(address: string, what: string, base?: string): URL {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (url && (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url)))) return url;
  throw new Error(`${what} is not an https URL.`);
}

async function ask(
  server: URL,
  {ca}: OidcClient,
  env: NodeJS.ProcessEnv,
  form?: Record<string, string>,
  headers: Record<string, string> = {},
): Promise<Answer> {
  const endpoint = {server, ca: ca(), insecure: false, compression: false, proxy: chooseProxy(server, undefined, env)};
  const answer = await new Transport(endpoint, env, WORDING).open({
    method: form ? 'POST' : 'GET',
    target: server.pathname + server.search,
    headers: {
      accept: 'application/json',
      'user-agent': 'bowline',
      ...(form && {'content-type': 'application/x-www-form-urlencoded'}),
    },
    body: form && Buffer.from(new URLSearchParams(form).toString()),
    pool: 'requests',
    credential: {headers, renewAt: Infinity},
    budget: RETRY_BUDGET,
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  return {status: answer.status, location: answer.headers.location, body: jsonObject(await answer.whole())};
}

/** Empty for anything but a JSON object. The parser's own error would quote the bytes. */
export function jsonObject(bytes: Buffer): JsonObject {
  try {
    return objectOf(JSON.parse(bytes.toString()) as Json);
  } catch {
    return {};
  }
}
