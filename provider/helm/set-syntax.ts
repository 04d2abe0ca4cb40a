// The syntax of Helm's --set: `a.b[0].c=x,d={y,z}`, with a backslash before a character that is meant as text.
import type {IndexedPath} from '../objects/path.ts';

/** Helm gives a template a whole number from --set as an integer, and one from YAML as a float. */
export type SetScalar = string | boolean | null | bigint;

export interface Assignment {
  path: IndexedPath;
  value: SetScalar | SetScalar[];
}

/** Its message never quotes the text, which may be secret. */
export class SetSyntaxError extends Error {}

const LARGEST_INDEX = 65_536;

function typed(text: string): SetScalar {
  const word = text.toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  if (word === 'null') return null;
  if (!/^(0|[1-9]\d*|[-+]\d+)$/.test(text)) return text;
  const integer = BigInt(text);
  return BigInt.asIntN(64, integer) === integer ? integer : text;
}

export function parseAssignments(line: string, {asText}: {asText: boolean}): Assignment[] {
  const scalar = asText ? (text: string) => text : typed;
  let at = 0;

  /** The text up to one of `stops`, and that stop; it is empty at the end of the line. */
  function until(stops: string): [text: string, stop: string] {
    let text = '';
    while (at < line.length) {
      const character = line.charAt(at++);
      if (stops.includes(character)) return [text, character];
      text += character === '\\' ? line.charAt(at++) : character;
    }
    return [text, ''];
  }

  function readPath(): IndexedPath {
    const path: (string | number)[] = [];
    for (let stop = '.'; stop !== '=';) {
      let text: string;
      if (stop === '[') {
        [text, stop] = until(']');
        if (!stop || !/^\+?\d+$/.test(text) || Number(text) > LARGEST_INDEX)
          throw new SetSyntaxError(`a list index must be a number from 0 to ${LARGEST_INDEX}`);
        path.push(Number(text));
        [text, stop] = until('[.=');
        if (text || !stop) throw new SetSyntaxError('a list index must be followed by ".", "[" or the value');
      } else {
        [text, stop] = until('=[,.');
        if (!stop || stop === ',')
          throw new SetSyntaxError('a comma starts another key, which has no value. Write "\\\\," for a comma');
        if (!text) throw new SetSyntaxError('a key is empty');
        path.push(text);
      }
    }
    return path;
  }

  function readValue(): Assignment['value'] {
    if (line[at] !== '{') return scalar(until(',')[0]);
    at++;
    const items: SetScalar[] = [];
    for (let stop = ','; stop !== '}';) {
      let text: string;
      [text, stop] = until(',}');
      if (!stop) throw new SetSyntaxError('"{" starts a list, which has no "}". Write "\\\\{" for a brace');
      items.push(scalar(text));
    }
    if (line[at] === ',') at++;
    return items;
  }

  const assignments: Assignment[] = [];
  while (at < line.length) assignments.push({path: readPath(), value: readValue()});
  return assignments;
}

export const formatValuePath = (path: IndexedPath): string =>
  path
    .map((step, i) => (typeof step === 'number' ? `[${step}]` : (i ? '.' : '') + step.replace(/[\\.,=[]/g, '\\$&')))
    .join('');
