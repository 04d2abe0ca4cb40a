import {once} from 'node:events';
import type {IncomingHttpHeaders, ServerHttp2Stream} from 'node:http2';
import {log} from './log.ts';

/** Answers a request with one message, or with a stream of them. */
export type Method = (request: Uint8Array) => Promise<Uint8Array> | AsyncIterable<Uint8Array>;

const UNIMPLEMENTED = 12;
const INTERNAL = 13;
const PREFIX_BYTES = 5;
const okHeaders = {':status': 200, 'content-type': 'application/grpc'};

/** Serves gRPC on HTTP/2 streams. `find` takes a path such as `/package.Service/Method`. */
export const grpcHandler =
  (find: (path: string) => Method | undefined) =>
  (stream: ServerHttp2Stream, headers: IncomingHttpHeaders): void => {
    stream.on('error', (error) => log('debug', `A call from Terraform ended early: ${error.message}`));
    const method = find(headers[':path'] ?? '');
    // Terraform opens two streaming services that it can do without, and never ends their requests.
    if (!method) return stream.respond({...okHeaders, 'grpc-status': UNIMPLEMENTED}, {endStream: true});
    const chunks: Buffer[] = [];
    stream.on('data', (chunk: Buffer) => chunks.push(chunk));
    stream.on('end', () => void respond(stream, method, Buffer.concat(chunks.splice(0)).subarray(PREFIX_BYTES)));
  };

async function respond(stream: ServerHttp2Stream, method: Method, request: Uint8Array): Promise<void> {
  let trailers: Record<string, string | number> = {'grpc-status': 0};
  const begin = () => {
    if (stream.headersSent) return;
    stream.respond(okHeaders, {waitForTrailers: true});
    stream.once('wantTrailers', () => stream.sendTrailers(trailers));
  };
  let last: Uint8Array | undefined;
  try {
    const answer = method(request);
    if (answer instanceof Promise) last = frame(await answer);
    else {
      for await (const message of answer) {
        if (stream.closed) return;
        begin();
        if (!stream.write(frame(message))) await drained(stream);
      }
    }
  } catch (error) {
    trailers = {'grpc-status': INTERNAL, 'grpc-message': encodeURIComponent(String(error))};
  }
  if (stream.closed || stream.destroyed) return;
  begin();
  stream.end(last);
}

async function drained(stream: ServerHttp2Stream): Promise<void> {
  const done = new AbortController();
  const {signal} = done;
  await Promise.race([once(stream, 'drain', {signal}), once(stream, 'close', {signal})]).finally(() => done.abort());
}

function frame(message: Uint8Array): Buffer {
  const framed = Buffer.allocUnsafe(PREFIX_BYTES + message.length);
  framed[0] = 0;
  framed.writeUInt32BE(message.length, 1);
  framed.set(message, PREFIX_BYTES);
  return framed;
}
