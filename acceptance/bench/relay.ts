import {once} from 'node:events';
import {connect, createServer, type AddressInfo, type Socket} from 'node:net';

export interface Relay {
  port: number;
  /** The most connections that were open at once since the last call. */
  takePeak(): number;
  /** Of both directions, since the start. */
  bytes(): number;
  close(): void;
}

/** A loopback TCP relay that delays each direction by half the round trip. TLS passes through it untouched. */
export async function startRelay(targetPort: number, roundTripMs: number): Promise<Relay> {
  const open = new Set<Socket>();
  let [peak, bytes] = [0, 0];
  const forward = (from: Socket, to: Socket) => {
    const later = (step: () => void) => setTimeout(step, roundTripMs / 2);
    from.setNoDelay(true);
    from.on('data', (chunk) => {
      bytes += chunk.length;
      later(() => to.write(chunk));
    });
    from.on('close', () => later(() => to.end()));
    from.on('error', () => to.destroy());
  };
  const server = createServer((client) => {
    peak = Math.max(peak, open.add(client).size);
    client.on('close', () => open.delete(client));
    const upstream = connect(targetPort, '127.0.0.1');
    forward(client, upstream);
    forward(upstream, client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    takePeak() {
      const seen = peak;
      peak = open.size;
      return seen;
    },
    bytes: () => bytes,
    close() {
      server.close();
      for (const socket of open) socket.destroy();
    },
  };
}
