// The one way in which Bowline's own records are read back from state, and kept in Terraform's private data.
import * as z from 'zod/mini';
import {parseExactly, stringifyExactly} from '../support/exact-json.ts';
import {objectOf, type Json, type JsonObject} from '../support/json.ts';
import {lazy} from '../support/lazy.ts';
import {Problem} from './diagnostics.ts';

/** `what` names the part of the state that carries the version. */
export function refuseNewer(what: string, stored: number, supported: number): void {
  if (!(stored > supported)) return;
  throw new Problem(
    'State was written by a newer release',
    `Its ${what} has version ${stored}, and this release reads up to ${supported}. Upgrade the provider; the state is untouched.`,
  );
}

/** The parts that records are made of. */
export const parts = lazy(() => ({
  flag: z.optional(z.boolean()),
  text: z.optional(z.string()),
  texts: z.array(z.string()),
  textMap: z.record(z.string(), z.string()),
  json: z.custom<Json>(),
  indexedPath: z.readonly(z.array(z.union([z.string(), z.number()]))),
}));

/** Gives the value itself and no copy, so that what the schema does not name is kept. */
export const fits = <T>(schema: z.ZodMiniType<T>, value: unknown): value is T => z.safeParse(schema, value).success;

/** `what` names the part of the state that `read` decodes. The error quotes no value, since a record may hold a secret. */
export function openStored<T>(what: string, schema: z.ZodMiniType<T>, read: () => unknown): T {
  const damaged = (cause: string) =>
    new Problem(
      'State is damaged',
      `Its ${what} ${cause}. Nothing was changed. Restore an earlier state, or remove the resource from state and import it.`,
    );
  let value: unknown;
  try {
    value = read();
  } catch (error) {
    throw error instanceof Problem ? error : damaged('cannot be decoded');
  }
  const [issue] = z.safeParse(schema, value).error?.issues ?? [];
  if (issue) throw damaged(`has no valid ${issue.path.map(String).join('.') || 'record'}`);
  return value as T;
}

export const storedText = (record: object | string): string => stringifyExactly(record as Json);

/** By key. Private data is JSON, apart from that of hashicorp/kubernetes' manifest, which has none of our keys. */
export function privateEntries(bytes: Uint8Array | undefined): JsonObject {
  const text = Buffer.from(bytes ?? []).toString();
  return text.startsWith('{') ? objectOf(openStored('private data', parts().json, () => parseExactly(text))) : {};
}

export const openEntry = <T>(entry: Json | undefined, schema: z.ZodMiniType<T>): T =>
  openStored('private data', schema, () => parseExactly(Buffer.from(String(entry), 'base64').toString()));

/** The providers that users may go back to take only base64 of JSON under a key. */
export const withEntry = (entries: JsonObject, key: string, record: object | string): Buffer =>
  Buffer.from(storedText({...entries, [key]: Buffer.from(storedText(record)).toString('base64')}));
