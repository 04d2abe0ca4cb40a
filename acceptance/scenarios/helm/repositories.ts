// A chart repository and an OCI registry on loopback, behind a password. The registry also answers without TLS.
import {createHash} from 'node:crypto';
import {once} from 'node:events';
import {readFileSync, writeFileSync} from 'node:fs';
import http, {type RequestListener} from 'node:http';
import https from 'node:https';
import type {AddressInfo} from 'node:net';
import {join} from 'node:path';
import {create} from 'tar';
import {newAuthority} from '../../../provider/kube/testing/certificates.ts';
import {configMap, writeChart} from './support.ts';

export const LOGIN = {username: 'reader', password: 'hunter-two'};

const digestOf = (bytes: Buffer) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
const MANIFEST_TYPE = 'application/vnd.oci.image.manifest.v1+json';

/** Serves the chart "shop". What is under /open needs no password. */
export async function startRepositories(folder: string) {
  const authority = await newAuthority();
  const caFile = join(folder, 'ca.pem');
  writeFileSync(caFile, authority.ca);
  const [files, versions, requests]: [Map<string, Buffer>, string[], string[]] = [new Map(), [], []];
  const serve: RequestListener = ({url = '', headers}, response) => {
    requests.push(url);
    const isAllowed =
      url.startsWith('/open/') || headers.authorization === `Basic ${btoa(`${LOGIN.username}:${LOGIN.password}`)}`;
    if (!isAllowed) return void response.writeHead(401, {'www-authenticate': 'Basic realm="charts"'}).end();
    const body = files.get(url.replace(/^\/open|\?.*/g, ''));
    if (!body) return void response.writeHead(404).end();
    const type = url.includes('/manifests/') ? MANIFEST_TYPE : 'application/octet-stream';
    response
      .writeHead(200, {'content-type': type, 'content-length': body.length, 'docker-content-digest': digestOf(body)})
      .end(body);
  };
  const [server, plain] = [https.createServer(await authority.issue('127.0.0.1'), serve), http.createServer(serve)];
  for (const each of [server, plain]) await once(each.listen(0, '127.0.0.1'), 'listening');

  async function publish(version: string): Promise<void> {
    const metadata = {apiVersion: 'v2', name: 'shop', version};
    writeChart(join(folder, 'shop'), {
      'Chart.yaml': JSON.stringify(metadata),
      'templates/a.yaml': configMap('about', '{version: {{ .Chart.Version }}}'),
    });
    await create({cwd: folder, file: join(folder, 'shop.tgz'), gzip: true}, ['shop']);
    const json = (value: unknown) => Buffer.from(JSON.stringify(value));
    const blob = (type: string, bytes: Buffer) => {
      files.set(`/v2/charts/shop/blobs/${digestOf(bytes)}`, bytes);
      return {mediaType: `application/vnd.cncf.helm.${type}`, digest: digestOf(bytes), size: bytes.length};
    };
    const archive = readFileSync(join(folder, 'shop.tgz'));
    const manifest = json({
      schemaVersion: 2,
      mediaType: MANIFEST_TYPE,
      config: blob('config.v1+json', json(metadata)),
      layers: [blob('chart.content.v1.tar+gzip', archive)],
    });
    versions.push(version);
    const entries = versions.map((each) => ({...metadata, version: each, urls: [`shop-${each}.tgz`]}));
    files
      .set(`/shop-${version}.tgz`, archive)
      .set('/index.yaml', json({apiVersion: 'v1', entries: {shop: entries}}))
      .set('/v2/charts/shop/tags/list', json({name: 'charts/shop', tags: versions}));
    for (const reference of [version, digestOf(manifest)])
      files.set(`/v2/charts/shop/manifests/${reference}`, manifest);
  }

  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `https://${host}`,
    oci: `oci://${host}/charts`,
    plainOci: `oci://127.0.0.1:${(plain.address() as AddressInfo).port}/charts`,
    caFile,
    files,
    requests,
    publish,
    close: () => [server, plain].forEach((each) => each.close().closeAllConnections()),
  };
}
