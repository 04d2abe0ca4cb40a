import {readFileSync} from 'node:fs';
import type {IncomingMessage} from 'node:http';
import https from 'node:https';
import {text} from 'node:stream/consumers';

export interface Connection {
  server: string;
  ca: string;
  token?: string;
  cert?: string;
  key?: string;
}

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** For `catch`: turns the given HTTP statuses into `undefined`. */
export const ignoring =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof ApiError && statuses.includes(error.status))) throw error;
  };

/** The cluster's own client. It shares nothing with the provider's, so that a bug there cannot hide itself. */
export class Api {
  readonly #connection: Connection;
  readonly #calls: https.Agent;
  // Watches never give their socket back, so they stay out of the bounded pool.
  readonly #watches: https.Agent;

  constructor(connection: Connection) {
    const {ca, cert, key} = connection;
    this.#connection = connection;
    this.#calls = new https.Agent({ca, cert, key, keepAlive: true, maxSockets: 24});
    this.#watches = new https.Agent({ca, cert, key});
  }

  get<T>(path: string): Promise<T> {
    return this.call('GET', path);
  }

  find<T>(path: string): Promise<T | undefined> {
    return this.get<T>(path).catch(ignoring(404));
  }

  create<T>(path: string, body: T, manager?: string): Promise<T> {
    return this.call('POST', path, body, manager);
  }

  /** A JSON merge patch. */
  patch<T>(path: string, body: object, manager?: string): Promise<T> {
    return this.call('PATCH', path, body, manager);
  }

  async call<T>(method: string, path: string, body?: unknown, manager?: string): Promise<T> {
    return JSON.parse(await text(await this.#send(this.#calls, method, path, body, manager))) as T;
  }

  async *watch<T>(path: string): AsyncGenerator<{type: string; object: T}> {
    let pending = '';
    for await (const chunk of (await this.#send(this.#watches, 'GET', path)).setEncoding('utf8')) {
      const lines = (pending + String(chunk)).split('\n');
      pending = lines.pop() ?? '';
      for (const line of lines) yield JSON.parse(line) as {type: string; object: T};
    }
  }

  async isReady(): Promise<boolean> {
    return (await this.#send(this.#calls, 'GET', '/readyz').then(text, () => '')) === 'ok';
  }

  close(): void {
    this.#calls.destroy();
    this.#watches.destroy();
  }

  async #send(agent: https.Agent, method: string, path: string, body?: unknown, manager = 'bowline-cluster') {
    const {server, token} = this.#connection;
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      ...(token && {authorization: `Bearer ${token}`}),
      // The server takes the field manager's name from the user agent.
      'user-agent': manager,
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
      'content-length': Buffer.byteLength(payload),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      https
        .request(server + path, {agent, method, headers}, resolve)
        .on('error', reject)
        .end(payload);
    });
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new ApiError(status, `${method} ${path} answered ${status}: ${await text(response)}`);
    return response;
  }
}

export function kubeconfigFor({server, ca, token}: Connection) {
  const name = 'bowline';
  return {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{name, cluster: {server, 'certificate-authority-data': Buffer.from(ca).toString('base64')}}],
    users: [{name, user: {token}}],
    contexts: [{name, context: {cluster: name, user: name}}],
  };
}

/** Reads back a kubeconfig that `kubeconfigFor` made. */
export function readConnection(file: string): Connection {
  const {clusters, users} = JSON.parse(readFileSync(file, 'utf8')) as ReturnType<typeof kubeconfigFor>;
  const cluster = clusters[0]?.cluster;
  if (!cluster) throw new Error(`${file} names no cluster.`);
  const ca = Buffer.from(cluster['certificate-authority-data'], 'base64').toString();
  return {server: cluster.server, ca, token: users[0]?.user.token};
}
