// After an empty item, js-yaml takes the next dash for the same list's, however little it is indented. An empty last
// argument would then swallow the next container.

const BEFORE_DASH = /(?:\s+|#.*|[&!]\S*)*/y;

function columnOf(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  return offset - start;
}

/** The first item that belongs to an outer list. `ends` has the offset after each item, and nothing for an empty one. */
export function firstOuterItem(text: string, start: number, ends: (number | undefined)[]) {
  let next = start;
  let listColumn: number | undefined;
  for (const [index, end] of ends.entries()) {
    BEFORE_DASH.lastIndex = next;
    BEFORE_DASH.test(text);
    const dash = BEFORE_DASH.lastIndex;
    const column = columnOf(text, dash);
    if (column < (listColumn ??= column)) return {index, dash, column};
    next = end ?? dash + 1;
  }
  return undefined;
}
