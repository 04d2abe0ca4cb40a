// Earlier values in an annotation are encrypted, since annotations get printed. Objects hold this format.
import {createCipheriv, createDecipheriv, createHash, randomBytes} from 'node:crypto';
import {deflateSync, inflateSync} from 'node:zlib';
import {parseExactly, stringifyExactly} from '../../../support/exact-json.ts';
import type {Json} from '../../../support/json.ts';

const [IV_BYTES, TAG_BYTES] = [12, 16];

const secretOf = (key: string) => createHash('sha256').update(`note ${key}`).digest();

export function seal(json: Json, key: string): string {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv('aes-256-gcm', secretOf(key), iv);
  const body = Buffer.concat([cipher.update(deflateSync(stringifyExactly(json))), cipher.final()]);
  return Buffer.concat([iv, cipher.getAuthTag(), body]).toString('base64');
}

/** Undefined if it was damaged or has another key. */
export function unseal(note: string, key: string): Json | undefined {
  const bytes = Buffer.from(note, 'base64');
  try {
    const decipher = createDecipheriv('aes-256-gcm', secretOf(key), bytes.subarray(0, IV_BYTES));
    decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    const body = Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]);
    return parseExactly(inflateSync(body).toString());
  } catch {
    return undefined;
  }
}
