import {createHash} from 'node:crypto';
import {canonicalJson, type Json} from './json.ts';

/** A short stand-in for a value. Stored formats hold these, so the method never changes. */
export const digest = (value: Json | undefined, length = 12): string =>
  createHash('sha256').update(canonicalJson(value)).digest('base64url').slice(0, length);
