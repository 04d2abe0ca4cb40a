import {once} from 'node:events';
import {createServer, type IncomingMessage} from 'node:http';
import {Agent, request} from 'node:https';
import type {AddressInfo} from 'node:net';
import {readConnection} from '../../test-cluster/api.ts';

/** What the front does with one request instead of passing it on: answer a status, say that the object is not there, reset, hold it for ever, or lose the server's answer. */
export type Fault = number | 'not found' | 'reset' | 'hold' | 'lose answer' | undefined;

export interface Front {
  url: string;
  /** Each request as "METHOD path". */
  requests: string[];
  close(): void;
}

/** A loopback HTTP server in front of the test cluster, which calls it as the administrator and can misbehave. */
export async function startFront(
  kubeconfig: string,
  fault: (request: IncomingMessage) => Fault = () => undefined,
): Promise<Front> {
  const {server, ca, token} = readConnection(kubeconfig);
  const authorization = `Bearer ${token}`;
  const agent = new Agent({ca, keepAlive: true});
  const requests: string[] = [];

  const front = createServer((incoming, outgoing) => {
    requests.push(`${incoming.method} ${incoming.url}`);
    const chosen = fault(incoming);
    if (chosen === 'hold') return;
    if (chosen === 'reset') return void incoming.socket.resetAndDestroy();
    if (chosen === 'not found') {
      const status = {kind: 'Status', apiVersion: 'v1', status: 'Failure', code: 404, reason: 'NotFound'};
      const body = JSON.stringify({...status, details: {name: incoming.url?.split('/').at(-1)}});
      return void outgoing.writeHead(404, {'content-type': 'application/json'}).end(body);
    }
    if (typeof chosen === 'number')
      return void outgoing.writeHead(chosen, {'retry-after': '0'}).end('The front refuses.');
    const headers = {...incoming.headers, authorization, host: new URL(server).host};
    const upstream = request(server + incoming.url, {method: incoming.method, headers, agent}, (answer) => {
      if (chosen === 'lose answer') return void outgoing.destroy();
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on('error', () => outgoing.destroy()).pipe(outgoing);
    });
    upstream.on('error', () => outgoing.destroy());
    outgoing.on('close', () => outgoing.writableFinished || upstream.destroy());
    incoming.pipe(upstream);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(front.address() as AddressInfo).port}`,
    requests,
    close() {
      front.close().closeAllConnections();
      agent.destroy();
    },
  };
}
