import type {Exchange} from './http2/connection.ts';
import {headerBlock} from './http2/hpack.ts';

/** Answers a request with one message, or with a stream of them. */
export type Method = (request: Uint8Array) => Promise<Uint8Array> | AsyncIterable<Uint8Array>;

const PREFIX_BYTES = 5;
/** Percent-encoded, it still fits one frame. */
const LONGEST_MESSAGE = 1000;

const RESPONSE = {':status': '200', 'content-type': 'application/grpc'};
const BEGIN = headerBlock(RESPONSE);
const OK = headerBlock({'grpc-status': '0'});
const UNIMPLEMENTED = headerBlock({...RESPONSE, 'grpc-status': '12'});

const internal = (error: unknown) =>
  headerBlock({
    'grpc-status': '13',
    'grpc-message': encodeURIComponent(Buffer.from(String(error)).toString('utf8', 0, LONGEST_MESSAGE)),
  });

/** Serves gRPC. `find` takes a path such as `/package.Service/Method`. */
export const grpcHandler =
  (find: (path: string) => Method | undefined) =>
  (exchange: Exchange): void => {
    const method = find(exchange.path);
    // Terraform opens two streaming services that it can do without, and never ends their requests.
    if (!method) return exchange.end(UNIMPLEMENTED);
    exchange.onBody = (body) => void respond(exchange, method, body.subarray(PREFIX_BYTES));
  };

async function respond(exchange: Exchange, method: Method, request: Uint8Array): Promise<void> {
  let begun = false;
  const begin = () => {
    if (!begun) exchange.sendHeaders(BEGIN);
    begun = true;
  };
  let trailers = OK;
  try {
    const answer = method(request);
    if (answer instanceof Promise) {
      const message = await answer;
      begin();
      exchange.sendData(frame(message));
    } else {
      for await (const message of answer) {
        if (exchange.closed) return;
        begin();
        await new Promise<void>((sent) => exchange.sendData(frame(message), sent));
      }
    }
  } catch (error) {
    trailers = internal(error);
  }
  begin();
  exchange.end(trailers);
}

function frame(message: Uint8Array): Buffer {
  const framed = Buffer.allocUnsafe(PREFIX_BYTES + message.length);
  framed[0] = 0;
  framed.writeUInt32BE(message.length, 1);
  framed.set(message, PREFIX_BYTES);
  return framed;
}
