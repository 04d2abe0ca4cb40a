import type {IncomingHttpHeaders} from 'node:http';
import {promisify} from 'node:util';
import {abortable, Semaphore, sleep} from '../support/async.ts';
import {parseExactly, stringifyForYaml} from '../support/exact-json.ts';
import type {Json, JsonObject} from '../support/json.ts';
import {lazy} from '../support/lazy.ts';
import {backoff, MAX_CONCURRENT_REQUESTS, RETRY_BUDGET, type RetryBudget} from './budget.ts';
import {resolveConnection, type Surroundings} from './connection.ts';
import {Credentials} from './credentials.ts';
import {ApiError, hasStatus, messageOf, UnreachableError} from './errors.ts';
import {isTransient, ServerHealth} from './retry.ts';
import type {ConnectionSettings} from './settings.ts';
import {foreignError, isStatus, scrubber, statusError, warningsOf} from './status.ts';
import type {Exchange, RawAnswer, Transport} from './transport.ts';
import type {CallOptions} from './types.ts';

const MAX_REDIRECTS = 5;

export interface ApiRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | undefined>;
  body?: JsonObject;
  contentType?: string;
  accept?: string;
  /** Ends an attempt in flight, in place of the call's signal. */
  flightSignal?: AbortSignal;
  /** Sees the failure of every attempt that was started. */
  onFailure?: (error: unknown) => void;
}

export interface Answer {
  body: Json;
  headers: IncomingHttpHeaders;
}

/** Makes authenticated requests, and repeats them through faults within a budget. */
export class Requester {
  readonly health = new ServerHealth();
  readonly budget: RetryBudget;
  /** Moves when a write begins, and again when it ends. */
  writeCount = 0;
  readonly #slots = new Semaphore(MAX_CONCURRENT_REQUESTS);
  readonly #link: () => Promise<{transport: Transport; credentials: Credentials}>;

  constructor(
    settings: ConnectionSettings,
    private readonly surroundings: Surroundings,
    overrides: Partial<RetryBudget> = {},
  ) {
    this.budget = {...RETRY_BUDGET, ...overrides};
    this.#link = lazy(async () => {
      // Two of a command's launches never connect, and are spared loading HTTP.
      const {Transport} = await import('./transport.ts');
      const {endpoint, identity} = await resolveConnection(settings, surroundings);
      const credentials = new Credentials(identity, surroundings.env, surroundings.log);
      return {transport: new Transport(endpoint, surroundings.env), credentials};
    });
  }

  /** The JSON of a successful answer. */
  async send(request: ApiRequest, options: CallOptions): Promise<Answer> {
    const writes = Number(request.method !== 'GET' && !request.query?.dryRun);
    this.writeCount += writes;
    try {
      return await this.#json(request, options);
    } finally {
      this.writeCount += writes;
    }
  }

  #json(request: ApiRequest, options: CallOptions): Promise<Answer> {
    return this.#retrying(request, options, 'requests', async (answer, transport) => {
      const body = await readJson(answer, transport);
      if (body !== undefined) return {body, headers: answer.headers};
      const type = answer.headers['content-type'];
      if (!type || type.includes('json')) throw transport.unreachable('the answer was cut short');
      throw foreignError(answer.status, describe(request, transport), type);
    });
  }

  /** The body of a successful answer as it arrives. Only opening it is retried. */
  async *stream(request: ApiRequest, options: CallOptions): AsyncGenerator<Buffer> {
    yield* await this.#retrying(request, options, 'watches', async (answer) => answer.chunks());
  }

  async #retrying<T>(
    request: ApiRequest,
    options: CallOptions,
    pool: Exchange['pool'],
    accept: (answer: RawAnswer, transport: Transport) => Promise<T>,
  ): Promise<T> {
    const {signal} = options;
    signal.throwIfAborted();
    const {transport, credentials} = await abortable(this.#link(), signal);
    const {budget} = this;
    const message = {...encode(request, transport, pool), pool, budget, signal: request.flightSignal ?? signal};
    let start: number | undefined;
    let [justRenewed, seenUp] = [false, false];
    for (let attempt = 0; ; attempt++) {
      const credential = await credentials.current(signal);
      let retryAfterMs = 0;
      const once = async () => {
        signal.throwIfAborted();
        start ??= performance.now();
        try {
          const answer = await this.#follow(transport, {...message, credential}, request);
          if (answer.status < 300) {
            const result = await accept(answer, transport);
            reportWarnings(answer, request, options);
            return result;
          }
          retryAfterMs = retryAfter(answer.headers['retry-after']);
          const error = await refusal(answer, request, transport);
          reportWarnings(answer, request, options);
          throw error;
        } catch (error) {
          request.onFailure?.(error);
          throw error;
        }
      };
      try {
        const result = await this.#slots.run(signal, once);
        options.onRetry?.();
        return result;
      } catch (error) {
        signal.throwIfAborted();
        const refused = hasStatus(error, 401);
        const renew: boolean = refused && !justRenewed && credentials.discard(credential);
        justRenewed = refused;
        if (renew) continue;
        this.health.rememberFailure(error);
        const left = this.health.retryUntil(error, start ?? 0, budget, options.retry) - performance.now();
        if (left <= retryAfterMs) {
          if (seenUp || options.retry !== 'short' || !hasStatus(error, 503) || !this.health.wasReached) throw error;
          seenUp = true;
          await this.#untilUp(transport, options);
          continue;
        }
        const delay = Math.min(retryAfterMs + backoff(attempt, budget), left);
        const cause = error instanceof ApiError ? `HTTP ${error.status} ${error.reason}` : messageOf(error);
        this.surroundings.log(
          'info',
          `Retrying ${request.method} ${request.path} in ${Math.round(delay)} ms: ${cause}`,
        );
        if (error instanceof Error) options.onRetry?.(error);
        await sleep(delay, signal);
      }
    }
  }

  /** An aggregated API that is down and a server that restarts both give a 503. Only the first leaves other paths up. */
  async #untilUp(transport: Transport, options: CallOptions): Promise<void> {
    await this.send({method: 'GET', path: '/version'}, {...options, retry: undefined}).catch((error: unknown) => {
      options.signal.throwIfAborted();
      if (error instanceof UnreachableError) throw error;
      if (isTransient(error)) throw transport.unreachable(messageOf(error).replace(/\.$/, ''));
    });
  }

  /** Follows redirects that stay on the server and keep the method. */
  async #follow(transport: Transport, exchange: Exchange, request: ApiRequest): Promise<RawAnswer> {
    const {origin} = transport.endpoint.server;
    for (let target = exchange.target, hops = 0; ; hops++) {
      const answer = await transport.open({...exchange, target});
      const {status, headers} = answer;
      this.health.rememberAnswer(status);
      this.surroundings.log('debug', `${request.method} ${request.path}: ${status}`);
      if (status < 300 || status >= 400 || !headers.location || !URL.canParse(headers.location, origin)) return answer;
      await readJson(answer, transport);
      const next = new URL(headers.location, origin + target);
      const keepsMethod = request.method === 'GET' || status === 307 || status === 308;
      if (next.origin !== origin || !keepsMethod || hops === MAX_REDIRECTS) {
        const advice = 'which is not followed. Set host to the address of the API server itself.';
        throw new ApiError(`${describe(request, transport)} was redirected to ${next.origin}, ${advice}`, {status});
      }
      target = next.pathname + next.search;
    }
  }
}

function encode(request: ApiRequest, {endpoint}: Transport, pool: Exchange['pool']) {
  const headers: Record<string, string> = {accept: request.accept ?? 'application/json', 'user-agent': 'bowline'};
  if (endpoint.compression && pool === 'requests') headers['accept-encoding'] = 'gzip';
  const body = request.body && Buffer.from(stringifyForYaml(request.body));
  if (body) {
    headers['content-type'] = request.contentType ?? 'application/json';
    // Node gives the body of a DELETE no length, and the server would read it as the next request.
    headers['content-length'] = String(body.length);
  }
  const query = Object.entries(request.query ?? {})
    .flatMap(([name, value]) => (value ? [`${name}=${encodeURIComponent(value)}`] : []))
    .join('&');
  const target = endpoint.server.pathname.replace(/\/+$/, '') + request.path + (query && `?${query}`);
  return {method: request.method, target, headers, body};
}

const describe = ({method, path}: ApiRequest, {endpoint}: Transport): string =>
  `${method} ${path} at ${endpoint.server.origin}`;

/** Undefined when the body is not JSON. */
async function readJson({whole, headers}: RawAnswer, transport: Transport): Promise<Json | undefined> {
  let bytes = await whole();
  if (headers['content-encoding'] === 'gzip') {
    const {gunzip} = await import('node:zlib');
    bytes = await promisify(gunzip)(bytes).catch(() => {
      throw transport.unreachable('the compressed answer was damaged');
    });
  }
  try {
    return parseExactly(bytes.toString());
  } catch {
    return undefined;
  }
}

async function refusal(answer: RawAnswer, request: ApiRequest, transport: Transport): Promise<ApiError> {
  const body = await readJson(answer, transport);
  return isStatus(body)
    ? statusError(answer.status, body, scrubber(request.path, request.body))
    : foreignError(answer.status, describe(request, transport), answer.headers['content-type']);
}

function reportWarnings({headers}: RawAnswer, request: ApiRequest, {onWarning}: CallOptions): void {
  if (!headers.warning || !onWarning) return;
  for (const text of warningsOf(headers.warning)) onWarning(scrubber(request.path, request.body)(text));
}

function retryAfter(header: string | undefined): number {
  if (!header) return 0;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : 0;
}
