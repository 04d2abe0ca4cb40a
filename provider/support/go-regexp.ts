import loadRe2js from './load-re2js.cts';

export interface Pattern {
  /** Whether it matches anywhere in the text, as Go's `MatchString` does. */
  test(text: string): boolean;
}

/** Compiles a pattern in Go's syntax, in which existing configurations are written; undefined if it is not valid. */
export function goRegExp(pattern: string): Pattern | undefined {
  const {RE2JS, RE2JSSyntaxException} = loadRe2js();
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return undefined;
    throw error;
  }
}
