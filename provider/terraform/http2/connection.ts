// The server's side of one HTTP/2 connection. docs/architecture.md says why this is not node:http2.
import type {Duplex} from 'node:stream';
import * as h2 from './frames.ts';
import {PathReader} from './hpack.ts';

/** One request and its answer. */
export interface Exchange {
  readonly path: string;
  /** The client has cancelled it or has gone, or the answer is complete. */
  readonly closed: boolean;
  /** Gets the request's body once it is whole. */
  onBody?: (body: Buffer) => void;
  sendHeaders(block: Buffer): void;
  /** Calls back once the client has room for all of it, or has cancelled. */
  sendData(bytes: Buffer, sent?: () => void): void;
  /** Sends the trailers, after all the data. */
  end(block: Buffer): void;
}

interface Stream extends Exchange {
  readonly id: number;
  closed: boolean;
  /** Undefined once the request is whole. */
  received?: Buffer[];
  window: number;
  readonly queue: {type: number; flags: number; bytes: Buffer; sent?: () => void}[];
}

/** Terraform pings after every answer to size its windows. A late reply spares both sides most of that. */
const PING_DELAY_MS = 100;
const NOTHING = Buffer.alloc(0);

function integers(...values: [value: number, bytes: number][]): Buffer {
  const payload = Buffer.alloc(values.reduce((sum, [, bytes]) => sum + bytes, 0));
  values.reduce((at, [value, bytes]) => payload.writeUIntBE(value, at, bytes), 0);
  return payload;
}

export class Connection {
  private readonly streams = new Map<number, Stream>();
  private readonly paths = new PathReader();
  private outgoing: h2.Frame[] = [];
  private headers?: {stream: number; flags: number; parts: Buffer[]};
  private pings: Buffer[] = [];
  private window = h2.DEFAULT_WINDOW;
  private initialWindow = h2.DEFAULT_WINDOW;
  private unacknowledged = 0;

  constructor(
    private readonly socket: Duplex,
    private readonly onRequest: (exchange: Exchange) => void,
  ) {
    const read = h2.frameReader((frame) => this.receive(frame));
    socket.on('data', (chunk: Buffer) => {
      try {
        read(chunk);
      } catch (error) {
        socket.destroy(error as Error);
      }
    });
    socket.on('close', () => this.streams.forEach((stream) => this.close(stream)));
    // A request is read whole anyway, so nothing is gained by holding the client back.
    this.send(h2.SETTINGS, 0, 0, integers([h2.INITIAL_WINDOW_SIZE, 2], [h2.LARGEST_WINDOW, 4]));
    this.send(h2.WINDOW_UPDATE, 0, 0, integers([h2.LARGEST_WINDOW - h2.DEFAULT_WINDOW, 4]));
  }

  private receive(frame: h2.Frame): void {
    const {type, flags, payload} = frame;
    const stream = this.streams.get(frame.stream);
    if (type === h2.DATA) this.receiveData(frame, stream);
    else if (type === h2.HEADERS || type === h2.CONTINUATION) this.receiveHeaders(frame);
    else if (type === h2.WINDOW_UPDATE) {
      const more = payload.readUInt32BE(0) & h2.LARGEST_WINDOW;
      if (stream) stream.window += more;
      else if (!frame.stream) this.window += more;
      this.resume();
    } else if (type === h2.RST_STREAM && stream) this.close(stream);
    else if (type === h2.SETTINGS && !(flags & h2.ACK)) this.receiveSettings(payload);
    else if (type === h2.PING && !(flags & h2.ACK)) {
      if (this.pings.push(payload) === 1) setTimeout(() => this.answerPings(), PING_DELAY_MS).unref();
      this.resume();
    }
  }

  private receiveData(frame: h2.Frame, stream: Stream | undefined): void {
    this.unacknowledged += frame.payload.length;
    if (this.unacknowledged > h2.LARGEST_WINDOW / 2) {
      this.send(h2.WINDOW_UPDATE, 0, 0, integers([this.unacknowledged, 4]));
      this.unacknowledged = 0;
    }
    if (frame.payload.length) stream?.received?.push(h2.contentOf(frame));
    if (stream && frame.flags & h2.END_STREAM) this.deliver(stream);
  }

  private receiveHeaders(frame: h2.Frame): void {
    const headers = (this.headers ??= {stream: frame.stream, flags: frame.flags, parts: []});
    headers.parts.push(frame.type === h2.HEADERS ? h2.contentOf(frame) : frame.payload);
    if (!(frame.flags & h2.END_HEADERS)) return;
    this.headers = undefined;
    const path = this.paths.pathIn(joined(headers.parts));
    // Headers without a path are a request's trailers.
    const stream = path === undefined ? this.streams.get(headers.stream) : this.open(headers.stream, path);
    if (stream && headers.flags & h2.END_STREAM) this.deliver(stream);
  }

  private receiveSettings(payload: Buffer): void {
    for (let at = 0; at < payload.length; at += 6) {
      if (payload.readUInt16BE(at) !== h2.INITIAL_WINDOW_SIZE) continue;
      const size = payload.readUInt32BE(at + 2);
      for (const stream of this.streams.values()) stream.window += size - this.initialWindow;
      this.initialWindow = size;
    }
    this.send(h2.SETTINGS, h2.ACK, 0, NOTHING);
    this.resume();
  }

  private open(id: number, path: string): Stream {
    const enqueue = (type: number, flags: number, bytes: Buffer, sent?: () => void) => {
      if (stream.closed) return sent?.();
      stream.queue.push({type, flags, bytes, sent});
      this.drain(stream);
    };
    const stream: Stream = {
      id,
      path,
      closed: false,
      onBody: undefined,
      received: [],
      window: this.initialWindow,
      queue: [],
      sendHeaders: (block) => enqueue(h2.HEADERS, h2.END_HEADERS, block),
      sendData: (bytes, sent) => enqueue(h2.DATA, 0, bytes, sent),
      end: (block) => enqueue(h2.HEADERS, h2.END_HEADERS | h2.END_STREAM, block),
    };
    this.streams.set(id, stream);
    this.onRequest(stream);
    return stream;
  }

  private deliver(stream: Stream): void {
    const {received} = stream;
    stream.received = undefined;
    if (received) stream.onBody?.(joined(received));
  }

  private resume(): void {
    for (const stream of this.streams.values()) this.drain(stream);
  }

  /** Sends as much of a stream's answer as the client has room for. */
  private drain(stream: Stream): void {
    for (let next = stream.queue[0]; next; next = stream.queue[0]) {
      const {type, flags, bytes} = next;
      if (type === h2.DATA) {
        const size = Math.min(bytes.length, h2.DEFAULT_FRAME_SIZE, this.window, stream.window);
        // The client widens its windows when it has timed a ping.
        if (size <= 0) return this.answerPings();
        this.window -= size;
        stream.window -= size;
        this.send(type, flags, stream.id, size < bytes.length ? bytes.subarray(0, size) : bytes);
        if (size < bytes.length) {
          next.bytes = bytes.subarray(size);
          continue;
        }
      } else this.send(type, flags, stream.id, bytes);
      stream.queue.shift();
      next.sent?.();
      if (!(flags & h2.END_STREAM)) continue;
      // The rest of a request that is answered already is not wanted.
      if (stream.received) this.send(h2.RST_STREAM, 0, stream.id, integers([0, 4]));
      this.close(stream);
    }
  }

  private close(stream: Stream): void {
    stream.closed = true;
    this.streams.delete(stream.id);
    for (const {sent} of stream.queue.splice(0)) sent?.();
  }

  private answerPings(): void {
    for (const payload of this.pings.splice(0)) this.send(h2.PING, h2.ACK, 0, payload);
  }

  /** All that one turn of the event loop has to say goes out in one write. */
  private send(type: number, flags: number, stream: number, payload: Buffer): void {
    if (this.outgoing.push({type, flags, stream, payload}) === 1) setImmediate(this.flush);
  }

  private readonly flush = (): void => {
    if (this.socket.writable) this.socket.write(h2.joinFrames(this.outgoing));
    this.outgoing = [];
  };
}

const joined = (parts: Buffer[]): Buffer => (parts.length === 1 && parts[0]) || Buffer.concat(parts);
