import {once} from 'node:events';
import http from 'node:http';
import {closeServer, listenOnLoopback, loopback} from '../network.ts';

const refusal = 'The test cluster refuses egress';

function refusingProxy(): http.Server {
  return http
    .createServer((_request, response) => response.writeHead(503, refusal).end())
    .on('connect', (_request, socket) => {
      socket.on('error', () => socket.destroy());
      socket.end(`HTTP/1.1 503 ${refusal}\r\nContent-Length: 0\r\n\r\n`, () => socket.destroy());
    });
}

/**
 * Two proxies that refuse everything. The API server reaches Services, pods and nodes through its egress selector,
 * and webhooks given by URL through the proxy variables, which Go applies to all but loopback addresses.
 */
export async function refuseEgress(socketPath: string) {
  const [forCluster, forUrls] = [refusingProxy(), refusingProxy()];
  await once(forCluster.listen(socketPath), 'listening');
  const proxy = `http://${loopback}:${await listenOnLoopback(forUrls)}`;
  return {
    selectorConfiguration: {
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      egressSelections: [
        {name: 'cluster', connection: {proxyProtocol: 'HTTPConnect', transport: {uds: {udsName: socketPath}}}},
      ],
    },
    env: {HTTPS_PROXY: proxy, HTTP_PROXY: proxy},
    async stop() {
      await Promise.all([closeServer(forCluster), closeServer(forUrls)]);
    },
  };
}
