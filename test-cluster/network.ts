import {randomInt} from 'node:crypto';
import {once} from 'node:events';
import type http from 'node:http';
import net from 'node:net';

export const loopback = '127.0.0.1';

export async function listenOnLoopback(server: net.Server, port = 0): Promise<number> {
  await once(server.listen(port, loopback), 'listening');
  return (server.address() as net.AddressInfo).port;
}

export async function closeServer(server: http.Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  server.closeAllConnections();
  await closed;
}

/** A free port below the ephemeral range, so that no outgoing connection takes it during a restart. */
export async function freePort(): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const server = net.createServer();
    try {
      const port = await listenOnLoopback(server, randomInt(12_000, 30_000));
      await new Promise((resolve) => server.close(resolve));
      return port;
    } catch (error) {
      if (attempt === 50) throw error;
    }
  }
}
