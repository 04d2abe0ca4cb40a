import {once} from 'node:events';
import {mkdtempSync, rmSync} from 'node:fs';
import {createSecureServer, createServer, type Http2Server} from 'node:http2';
import type {AddressInfo, Server} from 'node:net';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {handshakeCertificate} from './certificate.ts';
import {GRPC_SERVER_OPTIONS, serveGrpc, type FindMethod} from './grpc.ts';
import {log} from './log.ts';

const MAGIC_COOKIE = 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2';
const SERVICE = '/tfplugin6.Provider/';
const SHUTDOWN = '/plugin.GRPCController/Shutdown';
const LONGEST_SOCKET_PATH = 100;
/** What is written after Terraform has died reaches no state. */
const ORPHAN_CHECK_MS = 50;

export const launchedByTerraform = (): boolean => process.env.TF_PLUGIN_MAGIC_COOKIE === MAGIC_COOKIE;

/** Listens for the Terraform process that launched this one, and tells it where on stdout. */
export async function servePlugin(find: FindMethod): Promise<void> {
  const parent = process.ppid;
  const clientCertificate = process.env.PLUGIN_CLIENT_CERT;
  const identity = clientCertificate ? handshakeCertificate() : undefined;
  const mutual = {ca: clientCertificate, requestCert: true, rejectUnauthorized: true};
  const server = identity
    ? createSecureServer({...GRPC_SERVER_OPTIONS, ...identity, ...mutual})
    : createServer(GRPC_SERVER_OPTIONS);
  serveGrpc(server, async (path) => {
    if (path === SHUTDOWN) return async () => new Uint8Array();
    return path.startsWith(SERVICE) ? find(path.slice(SERVICE.length)) : undefined;
  });
  exitAfterShutdown(server);
  exitWhenCutOff(server);
  const address = await listen(server);
  // With base64 padding both CLIs refuse the certificate.
  process.stdout.write(`1|6|${address}|grpc|${identity?.der.toString('base64').replace(/=+$/, '') ?? ''}\n`);
  outliveSignalsButNotTerraform(parent);
}

/** Terraform waits two seconds for a plugin that stays, and then kills it. */
function exitAfterShutdown(server: Pick<Http2Server, 'on'>): void {
  server.on('stream', (stream, headers) => {
    // A stream closes when its last frame is queued, just before that is written.
    if (headers[':path'] === SHUTDOWN) stream.on('close', () => setImmediate(() => process.exit(0)));
  });
}

/** A connection that ends in the middle of a write is the first sign of Terraform's death. */
function exitWhenCutOff(server: Pick<Http2Server, 'on'>): void {
  server.on('stream', (stream, headers) => {
    const {session} = stream;
    if (headers[':path'] === `${SERVICE}ApplyResourceChange`)
      stream.on('close', () => !stream.headersSent && session?.destroyed && process.exit(1));
  });
}

async function listen(server: Server): Promise<string> {
  if (process.platform === 'win32') {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `tcp|127.0.0.1:${(server.address() as AddressInfo).port}`;
  }
  const preferred = process.env.PLUGIN_UNIX_SOCKET_DIR || tmpdir();
  const parent = join(preferred, 'bowline-XXXXXX/plugin').length > LONGEST_SOCKET_PATH ? '/tmp' : preferred;
  const directory = mkdtempSync(join(parent, 'bowline-'));
  process.on('exit', () => rmSync(directory, {recursive: true, force: true}));
  const socket = join(directory, 'plugin');
  await once(server.listen(socket), 'listening');
  return `unix|${socket}`;
}

function outliveSignalsButNotTerraform(parent: number): void {
  // Ctrl-C reaches the whole process group. Terraform answers it with StopProvider, and needs the answers that follow.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);
  // One resource's stray failure must not lose the answers for the others.
  process.on('unhandledRejection', (reason) => log('error', `Unhandled failure: ${String(reason)}`));
  setInterval(() => process.ppid === parent || process.exit(1), ORPHAN_CHECK_MS).unref();
}
