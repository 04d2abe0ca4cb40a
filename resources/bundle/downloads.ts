// Downloads the files of a bundle's `urls`.
import {createHash} from 'node:crypto';
import {once} from 'node:events';
import type {IncomingMessage} from 'node:http';
import {codeOf} from '../../provider/kube/errors.ts';
import {chooseProxy, proxyAgent} from '../../provider/kube/proxy.ts';
import {MAX_BYTES} from '../../provider/support/limits.ts';

const MOST_REDIRECTS = 5;
const TIME_LIMIT_MS = 300_000;

/** A login or a query may hold a credential. */
export const shownUrl = ({origin, pathname}: URL): string => origin + pathname;

export function parseUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Error(
    base ? `${shownUrl(base)} redirects to no HTTP address.` : 'url must begin with https:// or http://.',
  );
}

async function answerTo(url: URL, signal: AbortSignal): Promise<IncomingMessage> {
  const {get} = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const proxy = chooseProxy(url, undefined, process.env);
  const request = get(url, {signal, agent: proxy ? await proxyAgent(proxy, url, {}) : false});
  return ((await once(request, 'response')) as [IncomingMessage])[0];
}

async function bytesAt(first: URL, signal: AbortSignal): Promise<Buffer> {
  for (let url = first, hops = 0; ; hops++) {
    const answer = await answerTo(url, signal);
    const {statusCode = 0, headers} = answer;
    if (statusCode === 200) {
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of answer as AsyncIterable<Buffer>) {
        if ((size += chunk.length) > MAX_BYTES) throw new Error('it is larger than 64 MB');
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    }
    answer.destroy();
    if (statusCode >= 400 || !headers.location || hops === MOST_REDIRECTS)
      throw new Error(`the server answered with HTTP ${statusCode}`);
    url = parseUrl(headers.location, url);
  }
}

/** The checksum vouches for the content, so neither a redirect nor plain HTTP can change it. */
export async function download(url: URL, sha256: string, signal: AbortSignal): Promise<Buffer> {
  const limit = AbortSignal.timeout(TIME_LIMIT_MS);
  const bytes = await bytesAt(url, AbortSignal.any([signal, limit])).catch((error: unknown) => {
    const cause = limit.aborted ? 'it took more than 5 minutes' : codeOf(error) || (error as Error).message;
    throw new Error(`Cannot download ${shownUrl(url)}: ${cause}.`);
  });
  const actual = createHash('sha256').update(bytes).digest('hex');
  if (actual === sha256.toLowerCase()) return bytes;
  throw new Error(`${shownUrl(url)} has the SHA-256 ${actual}, and sha256 is "${sha256}".`);
}
