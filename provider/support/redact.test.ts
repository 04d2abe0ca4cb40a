import test from 'ava';
import {redact} from './redact.ts';

for (const [title, quoted] of [
  ['as it is', 'a&b<"c">'],
  ['in JSON', String.raw`a&b<\"c\">`],
  ["in the server's JSON", String.raw`a\u0026b\u003c\"c\"\u003e`],
]) {
  test(`a secret is removed ${title}`, (t) => t.is(redact(`Value: ${quoted}.`, ['a&b<"c">']), 'Value: (sensitive).'));
}
