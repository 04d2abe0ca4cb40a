// Proxies that lead to one loopback port, whatever they are asked for, and note what that was.
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import type {Duplex} from 'node:stream';

const splice = (socket: Duplex, port: number) =>
  socket.pipe(net.connect(port, '127.0.0.1').on('error', () => socket.destroy())).pipe(socket);

/** Tunnels for one `user:password`. */
export const httpProxy = (port: number, login: string, asked: string[], tls?: https.ServerOptions): net.Server =>
  ((tls ? https.createServer(tls) : http.createServer()) as http.Server).on(
    'connect',
    ({url = '', headers}, socket) => {
      if (headers['proxy-authorization'] !== `Basic ${btoa(login)}`) return socket.end('HTTP/1.1 407 No\r\n\r\n');
      asked.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      return splice(socket, port);
    },
  );

export const socksProxy = (port: number, asked: string[]): net.Server =>
  net.createServer((socket) =>
    socket.once('data', () => {
      socket.write(Buffer.from([5, 0]));
      socket.once('data', (request) => {
        asked.push(request.subarray(5, -2).toString());
        socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
        splice(socket, port);
      });
    }),
  );
