import {readFileSync} from 'node:fs';
import {textScalar} from '../objects/yaml/scalars.ts';
import {codeOf, ConfigError} from './errors.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission is denied',
  EISDIR: 'it is a directory',
};

/** Reads text as editors and shells save it: UTF-8 with or without a BOM, or PowerShell's UTF-16. */
export function readText(path: string, what: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new ConfigError(`Cannot read ${what} ${showPath(path)}: ${CAUSES[codeOf(error)] ?? codeOf(error)}.`);
  }
  return decodeText(bytes);
}

export function decodeText(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8').decode(bytes);
}

/** A file's contents, given by mistake in place of its path, must not be quoted back. */
export const showPath = (path: string): string =>
  /[\n{]/.test(path) || path.length > 512 ? '(the value is the contents of a file, not a path)' : path;

/** Reads JSON, or YAML with its scalars as text. The YAML library is loaded only when it is needed. */
export async function parseSettings(text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    const {decodeFirstDocument} = await import('../objects/yaml/decode.ts');
    return decodeFirstDocument(text, textScalar);
  }
}
