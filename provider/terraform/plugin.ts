import {once} from 'node:events';
import {mkdtempSync, rmSync} from 'node:fs';
import {createServer, type AddressInfo, type Server, type Socket} from 'node:net';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {createServer as createTlsServer} from 'node:tls';
import {own} from '../support/json.ts';
import {handshakeCertificate} from './certificate.ts';
import {grpcHandler, type Method} from './grpc.ts';
import {Connection} from './http2/connection.ts';
import {log} from './log.ts';

const MAGIC_COOKIE = 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2';
const SERVICE = '/tfplugin6.Provider/';
const LONGEST_SOCKET_PATH = 100;
const ORPHAN_CHECK_MS = 2000;

export const launchedByTerraform = (): boolean => process.env.TF_PLUGIN_MAGIC_COOKIE === MAGIC_COOKIE;

/** Listens for the Terraform process that launched this one, and tells it where on stdout. */
export async function servePlugin(methods: Record<string, Method>): Promise<void> {
  const shutdown: Method = async () => {
    // Terraform waits two seconds for a plugin that stays, and then kills it.
    setImmediate(() => setImmediate(() => process.exit(0)));
    return new Uint8Array();
  };
  const handler = grpcHandler((path) => {
    if (path === '/plugin.GRPCController/Shutdown') return shutdown;
    return path.startsWith(SERVICE) ? own(methods, path.slice(SERVICE.length)) : undefined;
  });
  const accept = (socket: Socket) => {
    socket.on('error', (error) => log('debug', `The connection to Terraform ended: ${error.message}`));
    new Connection(socket, handler);
  };

  const clientCertificate = process.env.PLUGIN_CLIENT_CERT;
  const identity = clientCertificate ? handshakeCertificate() : undefined;
  const mutual = {ca: clientCertificate, requestCert: true, rejectUnauthorized: true, ALPNProtocols: ['h2']};
  const server = identity
    ? createTlsServer({...identity, ...mutual, noDelay: true}, accept)
    : createServer({noDelay: true}, accept);
  const address = await listen(server);
  // With base64 padding both CLIs refuse the certificate.
  process.stdout.write(`1|6|${address}|grpc|${identity?.der.toString('base64').replace(/=+$/, '') ?? ''}\n`);
  outliveSignalsButNotTerraform();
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

function outliveSignalsButNotTerraform(): void {
  // Ctrl-C reaches the whole process group. Terraform answers it with StopProvider, and needs the answers that follow.
  process.on('SIGINT', () => undefined);
  process.on('SIGTERM', () => undefined);
  // One resource's stray failure must not lose the answers for the others.
  process.on('unhandledRejection', (reason) => log('error', `Unhandled failure: ${String(reason)}`));
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || process.exit(1), ORPHAN_CHECK_MS).unref();
}
