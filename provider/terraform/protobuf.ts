import {PbfReader, PbfWriter} from 'pbf';

/** How one protobuf field is read and written. */
export interface Codec<T> {
  read(reader: PbfReader, sofar: T | undefined): T;
  write(writer: PbfWriter, tag: number, value: T): void;
}

export interface Message<T> extends Codec<T> {
  decode(bytes: Uint8Array): T;
  encode(value: T): Uint8Array;
}

export type Decoded<C> = C extends Codec<infer T> ? T : never;

export const text: Codec<string> = {read: (r) => r.readString(), write: (w, tag, v) => w.writeStringField(tag, v)};
export const flag: Codec<boolean> = {read: (r) => r.readBoolean(), write: (w, tag, v) => w.writeBooleanField(tag, v)};
export const count: Codec<number> = {read: (r) => r.readVarint(true), write: (w, tag, v) => w.writeVarintField(tag, v)};
export const bytes: Codec<Uint8Array> = {read: (r) => r.readBytes(), write: (w, tag, v) => w.writeBytesField(tag, v)};

export const repeated = <T>(item: Codec<T>): Codec<T[]> => ({
  read: (reader, sofar = []) => [...sofar, item.read(reader, undefined)],
  write: (writer, tag, values) => values.forEach((value) => item.write(writer, tag, value)),
});

/** A protobuf map, as the list of entries that it is on the wire. */
export const entries = <T>(value: Codec<T>) => repeated(message({key: [1, text], value: [2, value]}));

/** Lets a message contain itself. */
export const recursive = <T>(codec: () => Codec<T>): Codec<T> => ({
  read: (reader, sofar) => codec().read(reader, sofar),
  write: (writer, tag, value) => codec().write(writer, tag, value),
});

export function message<F extends Record<string, readonly [number, Codec<unknown>]>>(
  fields: F,
): Message<{[K in keyof F]?: Decoded<F[K][1]>}> {
  type T = {[K in keyof F]?: Decoded<F[K][1]>};
  const declared = Object.entries(fields).map(([name, [tag, codec]]) => ({name, tag, codec}));

  function decode(data: Uint8Array): T {
    const reader = new PbfReader(data);
    const value: Record<string, unknown> = {};
    reader.readFields((tag) => {
      const field = declared.find((candidate) => candidate.tag === tag);
      if (field) value[field.name] = field.codec.read(reader, value[field.name]);
    }, value);
    return value as T;
  }

  function writeFields(value: Record<string, unknown>, writer: PbfWriter): void {
    for (const {name, tag, codec} of declared) if (value[name] !== undefined) codec.write(writer, tag, value[name]);
  }

  return {
    decode,
    encode(value) {
      const writer = new PbfWriter();
      writeFields(value, writer);
      return writer.finish();
    },
    read: (reader) => decode(reader.readBytes()),
    write: (writer, tag, value) => writer.writeMessage(tag, writeFields, value),
  };
}
