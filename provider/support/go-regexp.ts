const POSIX_CLASSES: Record<string, string> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  blank: ' \\t',
  digit: '0-9',
  lower: 'a-z',
  punct: '!-/:-@\\[-`{-~',
  space: '\\s',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9A-Fa-f',
};
const ANCHORS: Record<string, string> = {'\\A': '(?<![^])', '\\z': '(?![^])'};

/** Compiles a pattern in Go's syntax, in which existing configurations are written; undefined if it is not valid. */
export function goRegExp(pattern: string): RegExp | undefined {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(prefix.length)
    .replace(/\\Q(.*?)(?:\\E|$)|\\.|\[:(\w+):\]|\(\?P</gs, (token, literal?: string, className?: string) => {
      if (literal !== undefined) return literal.replace(/\W/g, '\\$&');
      if (className) return POSIX_CLASSES[className] ?? token;
      return token === '(?P<' ? '(?<' : (ANCHORS[token] ?? token);
    });
  try {
    return new RegExp(source, /\\p\{/i.test(source) ? `${flags}u` : flags);
  } catch {
    return undefined;
  }
}
