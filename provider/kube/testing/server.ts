import type {ExecutionContext} from 'ava';
import {once} from 'node:events';
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import type {AddressInfo, Server, Socket} from 'node:net';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {text} from 'node:stream/consumers';
import {connect, type ConnectionSettings, type ConnectOptions, type KubeObject} from '../index.ts';

export const configMaps = {apiVersion: 'v1', kind: 'ConfigMap', plural: 'configmaps', namespaced: true};
export const ref = {api: configMaps, namespace: 'web', name: 'app'};
export const call = {signal: new AbortController().signal};
export const version = (resourceVersion: string) => ({metadata: {name: 'app', resourceVersion}});

export interface Seen {
  method?: string;
  path: string;
  query: Record<string, string>;
  headers: http.IncomingHttpHeaders;
  body: KubeObject;
  socket: Socket;
}
export type Reply = (response: http.ServerResponse, request: Seen) => unknown;

export const json =
  (body: unknown, code = 200, headers = {}): Reply =>
  (response) =>
    response.writeHead(code, {'content-type': 'application/json', ...headers}).end(JSON.stringify(body));
export const status = (code: number, reason: string, message = reason, details = {}, headers = {}): Reply =>
  json({kind: 'Status', status: 'Failure', code, reason, message, details}, code, headers);
export const page =
  (code: number): Reply =>
  (response) =>
    response.writeHead(code, {'content-type': 'text/html'}).end('<h1>private page</h1>');
export const ok = json(version('1'));
export const notFound = status(404, 'NotFound', 'not found', {name: 'app', kind: 'configmaps'});
export const forbidden = (verb: string) =>
  status(403, 'Forbidden', `User "ci" cannot ${verb} resource "configmaps" in API group "" in the namespace "web"`);
export const reset: Reply = (response) => response.socket?.resetAndDestroy();
export const hang: Reply = () => {};

/** Listens on loopback until the test ends, and gives the port. */
export async function listen(t: ExecutionContext, server: Server, port = 0): Promise<number> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  t.teardown(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** A client with short delays that sees none of the real environment. */
export const quickClient = (settings: ConnectionSettings, options: Partial<ConnectOptions> = {}) =>
  connect(settings, {
    ambient: true,
    env: {},
    ...options,
    budget: {firstDelayMs: 1, maxDelayMs: 10, firstContactMs: 100, ...options.budget},
  });

/** A server that gives each reply in turn, and then repeats the last. */
export async function serve(
  t: ExecutionContext,
  replies: Reply[],
  {tls, ...options}: Partial<ConnectOptions> & {tls?: https.ServerOptions} = {},
) {
  const seen: Seen[] = [];
  const handle: http.RequestListener = async (request, response) => {
    const {pathname: path, searchParams} = new URL(request.url ?? '', 'http://127.0.0.1');
    const {method, headers, socket} = request;
    const body = JSON.parse((await text(request)) || 'null');
    const entry = {method, path, query: Object.fromEntries(searchParams), headers, body, socket};
    const reply = replies[seen.length] ?? replies.at(-1);
    seen.push(entry);
    reply?.(response, entry);
  };
  const server = tls ? https.createServer(tls, handle) : http.createServer(handle);
  const port = await listen(t, server);
  const host = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;
  return {host, port, server, seen, client: quickClient({host}, options)};
}

/** Writes files into a folder that lasts as long as the test. */
export function folder(t: ExecutionContext, files: Record<string, string | Buffer>): string {
  const root = mkdtempSync(join(tmpdir(), 'bowline-kube-'));
  t.teardown(() => rmSync(root, {recursive: true}));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), {recursive: true});
    writeFileSync(join(root, name), content, {mode: 0o700});
  }
  return root;
}
