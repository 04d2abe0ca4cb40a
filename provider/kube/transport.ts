import http from 'node:http';
import https from 'node:https';
import {isIP} from 'node:net';
import tls from 'node:tls';
import {onAbort} from '../support/async.ts';
import type {RetryBudget} from './budget.ts';
import {codeOf, ConfigError, messageOf, UnreachableError} from './errors.ts';
import {hostOf, portOf, proxyAgent} from './proxy.ts';
import {defaultAuthorities, trusting} from './trust.ts';
import type {Credential, Endpoint} from './types.ts';

export interface Exchange {
  method: string;
  /** With the server's path prefix and the query. */
  target: string;
  headers: Record<string, string>;
  body?: Buffer;
  pool: 'requests' | 'watches';
  credential: Credential;
  budget: RetryBudget;
  signal: AbortSignal;
}

export interface RawAnswer {
  status: number;
  headers: http.IncomingHttpHeaders;
  /** One of these two must be called. The socket is held until the body has been read, or its reader returns. */
  chunks(): AsyncGenerator<Buffer>;
  whole(): Promise<Buffer>;
}

interface Route {
  cert?: string;
  tls: tls.ConnectionOptions;
  agents: Partial<Record<Exchange['pool'], Promise<http.Agent>>>;
}

/** How errors name the server, and the settings for its CA and its name. */
const API_WORDING = {server: 'the Kubernetes API', ca: 'cluster_ca_certificate', name: 'host or tls_server_name'};
/** Go's limit. Node's is 16 kB, which a server's warnings can pass. */
const MAX_HEADER_BYTES = 10 * 2 ** 20;
/** Node drops an address for the next after 250 ms, too soon for a distant host whose other family is out of reach. */
const ADDRESS_TIMEOUT_MS = 2000;
const NEVER_CONNECTED = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);
const UNTRUSTED = /CERT|^UNABLE_TO_|^INVALID_(CA|PURPOSE)$/;
const TLS_REFUSED =
  /wrong version number|packet length too long|alert (bad certificate|unknown ca|certificate|handshake failure)/;

/** Single HTTP exchanges with one server, over kept-alive connections. */
export class Transport {
  #route?: Route;

  constructor(
    readonly endpoint: Endpoint,
    private readonly env: NodeJS.ProcessEnv,
    private readonly wording = API_WORDING,
  ) {}

  async open(exchange: Exchange): Promise<RawAnswer> {
    const {server, proxy} = this.endpoint;
    const route = this.#routeFor(exchange.credential);
    const agent = await (route.agents[exchange.pool] ??= this.#agent(route));
    exchange.signal.throwIfAborted();
    const request = (server.protocol === 'https:' ? https : http).request({
      // A proxy agent takes the server's TLS options from the request.
      ...(proxy && route.tls),
      agent,
      // Without it a proxy agent guesses from the call stack, and never reuses a tunnel.
      protocol: server.protocol,
      host: hostOf(server),
      port: portOf(server),
      method: exchange.method,
      path: exchange.target,
      maxHeaderSize: MAX_HEADER_BYTES,
      headers: {...exchange.headers, ...exchange.credential.headers},
    });
    return this.#supervise(request, exchange);
  }

  /** A connection keeps the certificate that it was opened with, so a new one needs new pools. */
  #routeFor({certificate}: Credential): Route {
    if (!this.#route || this.#route.cert !== certificate?.cert) {
      this.#route = {cert: certificate?.cert, tls: this.#tlsOptions(certificate), agents: {}};
    }
    return this.#route;
  }

  #tlsOptions(certificate: Credential['certificate']): tls.ConnectionOptions {
    const {server, ca, insecure, serverName = hostOf(server)} = this.endpoint;
    if (server.protocol !== 'https:') return {};
    let secureContext: tls.SecureContext;
    try {
      // An empty list keeps Node from loading root certificates that nothing would check.
      secureContext = trusting(insecure ? [] : ca ? [ca] : defaultAuthorities(this.env), certificate);
    } catch (error) {
      throw new ConfigError(`The client certificate and key cannot be used: ${messageOf(error)}`);
    }
    return {
      secureContext,
      rejectUnauthorized: !insecure,
      // TLS allows no trailing dot in the announced name, and Go servers hang up on one.
      servername: isIP(serverName) ? '' : serverName.replace(/\.+$/, ''),
      // Through a tunnel, Node would check an IP address's certificate against the proxy's name.
      checkServerIdentity: (_host, peer) => tls.checkServerIdentity(serverName, peer),
    };
  }

  async #agent(route: Route): Promise<http.Agent> {
    const {server, proxy, ca} = this.endpoint;
    const options = {keepAlive: true, keepAliveMsecs: 15_000, autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS};
    if (proxy?.protocol === 'https:') {
      const secureContext = trusting([...defaultAuthorities(this.env), ...(ca ? [ca] : [])]);
      return proxyAgent(proxy, server, {...options, secureContext});
    }
    if (proxy) return proxyAgent(proxy, server, options);
    return server.protocol === 'https:' ? new https.Agent({...options, ...route.tls}) : new http.Agent(options);
  }

  /** Sends the request under its timeouts and signal, which go on applying while the body is read. */
  #supervise(request: http.ClientRequest, {body, budget, signal}: Exchange): Promise<RawAnswer> {
    return new Promise((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      let failure: {reason: unknown} | undefined;
      let incoming: http.IncomingMessage | undefined;
      const release = () => {
        clearTimeout(timer);
        unsubscribe();
      };
      const fail = (reason: unknown) => {
        failure ??= {reason};
        release();
        (incoming ?? request).destroy();
        reject(failure.reason);
      };
      const allow = (ms: number, what: string, facts = {}) => {
        clearTimeout(timer);
        timer = setTimeout(() => fail(this.unreachable(`${what} within ${ms / 1000} s`, facts)), ms);
      };
      const explain = (error: unknown) => (failure ? failure.reason : this.#explain(error));
      async function* read(response: http.IncomingMessage): AsyncGenerator<Buffer> {
        try {
          for await (const chunk of response) {
            timer?.refresh();
            yield chunk as Buffer;
          }
        } catch (error) {
          throw explain(error);
        } finally {
          release();
        }
        if (failure && !response.complete) throw failure.reason;
      }

      // Events cost far less than an iterator, and most answers are one chunk.
      const readWhole = (response: http.IncomingMessage) =>
        new Promise<Buffer>((done, failed) => {
          const parts: Buffer[] = [];
          const settle = () => {
            release();
            if (response.readableEnded) done(Buffer.concat(parts));
            else failed(explain(response.errored ?? new Error('aborted')));
          };
          if (response.closed) return settle();
          response.on('close', settle).on('data', (chunk: Buffer) => {
            timer?.refresh();
            parts.push(chunk);
          });
        });

      const unsubscribe = onAbort(signal, () => fail(signal.reason));
      allow(budget.connectTimeoutMs, 'no connection', {unsent: true});
      request.on('finish', () => {
        if (!failure && !incoming) allow(budget.silenceTimeoutMs, 'no answer');
      });
      request.on('error', (error) => fail(explain(error)));
      request.on('proxyConnect', ({statusCode}: {statusCode?: number}) => {
        if (statusCode === undefined || statusCode === 200) return;
        const facts = {unsent: true, permanent: statusCode < 500 && statusCode !== 429};
        fail(this.unreachable(`the proxy refused the tunnel with HTTP ${statusCode}`, facts));
      });
      request.on('response', (response) => {
        if (failure) return;
        incoming = response;
        allow(budget.silenceTimeoutMs, 'no further data');
        const {statusCode: status = 0, headers} = response;
        resolve({status, headers, chunks: () => read(response), whole: () => readWhole(response)});
      });
      request.end(body);
    });
  }

  #explain(error: unknown): UnreachableError {
    // A name with several addresses fails with one error for each.
    if (error instanceof AggregateError) return this.#explain(error.errors[0]);
    const code = codeOf(error);
    const message = messageOf(error).trim();
    const refusal = TLS_REFUSED.exec(message)?.[0];
    if (refusal) {
      const hint = refusal.startsWith('alert') ? 'Check the client certificate' : 'The server may not speak HTTPS';
      return this.unreachable(`the TLS handshake failed (${refusal}). ${hint}`, {permanent: true, unsent: true});
    }
    if (UNTRUSTED.test(code)) {
      const hint = code === 'ERR_TLS_CERT_ALTNAME_INVALID' ? this.wording.name : this.wording.ca;
      return this.unreachable(`its certificate does not verify (${message}). Check ${hint}`, {
        permanent: true,
        unsent: true,
      });
    }
    // The SOCKS library gives messages only.
    const unsent = NEVER_CONNECTED.has(code) || /^(connect|getaddrinfo|Socks5?) |before secure TLS/.test(message);
    return this.unreachable(message === 'aborted' ? 'the answer was cut short' : message, {unsent});
  }

  unreachable(cause: string, facts: {permanent?: boolean; unsent?: boolean} = {}): UnreachableError {
    const {server, proxy} = this.endpoint;
    const via = proxy ? ` through the proxy ${proxy.protocol}//${proxy.host}` : '';
    return new UnreachableError(`Cannot reach ${this.wording.server} at ${server.origin}${via}: ${cause}.`, facts);
  }
}
