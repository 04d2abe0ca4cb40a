import type {Http2Server, ServerHttp2Stream, ServerOptions} from 'node:http2';
import {log} from './log.ts';

/** Answers a request with one message, or with a stream of them. */
export type Method = (request: Uint8Array) => Promise<Uint8Array> | AsyncIterable<Uint8Array>;
export type Methods = Record<string, Method>;
export type FindMethod = (name: string) => Promise<Method | undefined>;

const PREFIX_BYTES = 5;
/** Percent-encoded, it still fits one frame. */
const LONGEST_MESSAGE = 1000;
const LARGEST_WINDOW = 2 ** 31 - 1;

const RESPONSE = {':status': 200, 'content-type': 'application/grpc'};
const WITH_TRAILERS = {waitForTrailers: true, sendDate: false};
const OK = {'grpc-status': '0'};
const UNIMPLEMENTED = {...RESPONSE, 'grpc-status': '12'};

const internal = (error: unknown) => ({
  'grpc-status': '13',
  'grpc-message': encodeURIComponent(Buffer.from(String(error)).toString('utf8', 0, LONGEST_MESSAGE)),
});

/** What the server given to `serveGrpc` must be created with. */
export const GRPC_SERVER_OPTIONS: ServerOptions = {
  // A request is read whole anyway, so nothing is gained by holding the client back.
  settings: {initialWindowSize: LARGEST_WINDOW},
  // In megabytes. By default Node refuses new calls while 10 MB of answers wait to be sent.
  maxSessionMemory: 1_000_000,
};

/** Serves gRPC. `find` takes a path such as `/package.Service/Method`. */
export function serveGrpc(server: Pick<Http2Server, 'on'>, find: FindMethod): void {
  server.on('session', (session) => session.setLocalWindowSize(LARGEST_WINDOW));
  server.on('sessionError', (error) => log('debug', `The connection to Terraform ended: ${error.message}`));
  server.on('stream', async (stream, headers) => {
    stream.on('error', logBrokenCall);
    const method = await find(headers[':path'] ?? '').catch((error: Error) => () => Promise.reject(error));
    if (isCancelled(stream)) return;
    // Terraform opens two streaming services that it can do without, and never ends their requests.
    if (!method) return stream.respond(UNIMPLEMENTED, {endStream: true});
    const chunks: Buffer[] = [];
    stream.on('data', (chunk: Buffer) => chunks.push(chunk));
    stream.on('end', () => {
      // Node also ends the body of a call that was cancelled half-way.
      if (!isCancelled(stream)) void respond(stream, method, Buffer.concat(chunks.splice(0)).subarray(PREFIX_BYTES));
    });
  });
}

const logBrokenCall = (error: Error) => log('debug', `A call from Terraform ended early: ${error.message}`);
const isCancelled = (stream: ServerHttp2Stream) => stream.closed || stream.destroyed;

async function respond(stream: ServerHttp2Stream, method: Method, request: Uint8Array): Promise<void> {
  let trailers = OK;
  let last: Buffer | undefined;
  try {
    const answer = method(request);
    if (answer instanceof Promise) last = frame(await answer);
    else {
      for await (const message of answer) {
        if (!begin(stream)) return;
        await new Promise((sent) => stream.write(frame(message), sent));
      }
    }
  } catch (error) {
    trailers = internal(error);
  }
  if (begin(stream)) stream.on('wantTrailers', () => stream.sendTrailers(trailers)).end(last);
}

/** Sends the headers with the first message, so that they share a write. False if the client has cancelled. */
function begin(stream: ServerHttp2Stream): boolean {
  if (isCancelled(stream)) return false;
  if (!stream.headersSent) stream.respond(RESPONSE, WITH_TRAILERS);
  return true;
}

function frame(message: Uint8Array): Buffer {
  const framed = Buffer.allocUnsafe(PREFIX_BYTES + message.length);
  framed[0] = 0;
  framed.writeUInt32BE(message.length, 1);
  framed.set(message, PREFIX_BYTES);
  return framed;
}
