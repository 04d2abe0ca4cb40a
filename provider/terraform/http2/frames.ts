// The framing of HTTP/2 (RFC 9113).

export const DATA = 0;
export const HEADERS = 1;
export const RST_STREAM = 3;
export const SETTINGS = 4;
export const PING = 6;
export const WINDOW_UPDATE = 8;
export const CONTINUATION = 9;

export const END_STREAM = 0x1;
export const ACK = 0x1;
export const END_HEADERS = 0x4;
export const PADDED = 0x8;
export const PRIORITY = 0x20;

export const INITIAL_WINDOW_SIZE = 4;

export const DEFAULT_WINDOW = 65_535;
export const DEFAULT_FRAME_SIZE = 16_384;
export const LARGEST_WINDOW = 2 ** 31 - 1;

const PREFACE = Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');
const HEAD_BYTES = 9;

export interface Frame {
  type: number;
  flags: number;
  stream: number;
  payload: Buffer;
}

export function joinFrames(frames: readonly Frame[]): Buffer {
  const bytes = Buffer.allocUnsafe(frames.reduce((sum, {payload}) => sum + HEAD_BYTES + payload.length, 0));
  let at = 0;
  for (const {type, flags, stream, payload} of frames) {
    bytes.writeUInt32BE(payload.length * 256 + type, at);
    bytes[at + 4] = flags;
    bytes.writeUInt32BE(stream, at + 5);
    bytes.set(payload, at + HEAD_BYTES);
    at += HEAD_BYTES + payload.length;
  }
  return bytes;
}

/** Takes a client's bytes as they arrive, and passes on each frame once it is whole. */
export function frameReader(onFrame: (frame: Frame) => void): (chunk: Buffer) => void {
  let rest: Buffer | undefined;
  let greeted = false;
  return (chunk) => {
    const bytes = rest ? Buffer.concat([rest, chunk]) : chunk;
    let at = 0;
    if (!greeted && bytes.length >= PREFACE.length) {
      if (PREFACE.compare(bytes, 0, PREFACE.length)) throw new Error('The client does not speak HTTP/2.');
      [greeted, at] = [true, PREFACE.length];
    }
    while (greeted && at + HEAD_BYTES <= bytes.length) {
      const head = bytes.readUInt32BE(at);
      const end = at + HEAD_BYTES + (head >>> 8);
      if (end > bytes.length) break;
      const stream = bytes.readUInt32BE(at + 5) & LARGEST_WINDOW;
      onFrame({type: head & 0xff, flags: bytes[at + 4] ?? 0, stream, payload: bytes.subarray(at + HEAD_BYTES, end)});
      at = end;
    }
    rest = at < bytes.length ? bytes.subarray(at) : undefined;
  };
}

/** The payload of a DATA or HEADERS frame without its padding and priority. */
export function contentOf({type, flags, payload}: Frame): Buffer {
  const start = (flags & PADDED ? 1 : 0) + (type === HEADERS && flags & PRIORITY ? 5 : 0);
  return start ? payload.subarray(start, payload.length - (flags & PADDED ? payload.readUInt8(0) : 0)) : payload;
}
