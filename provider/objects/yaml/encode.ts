// Writes YAML in the layout that kubectl prints, so that the text of existing configurations stays the same.
import {Document, Scalar, visit} from 'yaml';
import {ExactNumber, type JsonObject} from '../../support/json.ts';
import {plainScalar} from './scalars.ts';

/** Text that some YAML 1.1 reader takes for a date, a sexagesimal number or a merge. */
const AMBIGUOUS = /^(\d{4}-\d\d?-\d\d?([Tt ]\d.*)?|[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?|<<)$/;
const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
/** JSON's escapes leave these raw, and kubectl refuses them or reads a line break. All stand in double quotes. */
const UNESCAPED = /[\x7f-\x9f\ufffe\uffff]/g;

function escaped(character: string): string {
  const code = character.charCodeAt(0).toString(16).toUpperCase();
  return code === '85' ? '\\N' : `\\${code.length === 2 ? 'x' : 'u'}${code}`;
}

const isLetter = (character: string) => /\p{L}/u.test(character);

/** Numbers sort by value, and letters after everything else. */
function compareKeys(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((key) => key.match(/\d+|\D/gu) ?? []);
  for (const [i, x] of left.entries()) {
    const y = right[i];
    if (y === undefined) return 1;
    if (x === y) continue;
    if (isLetter(x) !== isLetter(y)) return isLetter(x) ? 1 : -1;
    const [m = -1, n = -1] = [x, y].map((part) => (/^\d/.test(part) ? Number(part) : -1));
    return m - n || (x < y ? -1 : 1);
  }
  return left.length - right.length;
}

export function encodeYaml(object: JsonObject): string {
  const document = new Document(
    object,
    (_key, value: unknown) => (value instanceof ExactNumber ? BigInt(value.text) : value),
    {
      aliasDuplicateObjects: false,
      sortMapEntries: (a, b) => compareKeys(String(a.key), String(b.key)),
    },
  );
  visit(document, {
    Scalar(_key, node) {
      const {value} = node;
      if (typeof value !== 'string') return;
      if (plainScalar(value) !== value || AMBIGUOUS.test(value) || UNPRINTABLE.test(value) || /^\s*$/.test(value))
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  const text = document.toString({
    indentSeq: false,
    lineWidth: 0,
    singleQuote: true,
    blockQuote: 'literal',
    doubleQuotedAsJSON: true,
  });
  return text.replace(UNESCAPED, escaped);
}
