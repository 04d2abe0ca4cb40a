// Reads a type's example, which is a valid configuration to start from. The examples hold only literals.
import {readFileSync} from 'node:fs';
import {arrayOf, type Json, type JsonObject} from '../../provider/support/json.ts';

export const exampleText = (type: string): string =>
  readFileSync(new URL(`../../examples/resources/${type}.tf`, import.meta.url), 'utf8');

/** The arguments and blocks of the first resource. */
export function parseResource(text: string): JsonObject {
  const all: string[] = text.match(/"(?:[^"\\]|\\.)*"|#.*|[\w.-]+|[^\s,]/g) ?? [];
  const tokens = all.filter((token) => !token.startsWith('#')).slice(all.indexOf('{') + 1);
  const take = () => {
    const token = tokens.shift();
    if (token === undefined) throw new Error('The example ends too early.');
    return token;
  };

  function body(): JsonObject {
    const members: JsonObject = {};
    for (let token = take(); token !== '}'; token = take()) {
      const name = token.replaceAll('"', '');
      members[name] = take() === '=' ? value() : [...arrayOf(members[name]), body()];
    }
    return members;
  }

  function value(): Json {
    const token = take();
    if (token === '{') return body();
    if (token !== '[' && token !== 'jsonencode') return JSON.parse(token) as Json;
    const end = token === '[' ? ']' : (take(), ')');
    const items: Json[] = [];
    while (tokens[0] !== end) items.push(value());
    take();
    return token === '[' ? items : JSON.stringify(items[0]);
  }

  return body();
}
