/** A longer value is left out of a message. */
export const LONGEST_QUOTE = 80;

const MARK = '(sensitive)';
/** Shorter values would blank out ordinary words, so they are hidden only where they stand alone or in quotes. */
export const SHORTEST_ANYWHERE = 4;

/** As within JSON's quotes. The server's JSON also escapes what has a meaning in HTML. */
function escaped(text: string): string[] {
  const json = JSON.stringify(text).slice(1, -1);
  return [json, json.replace(/[&<>\u2028\u2029]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`)];
}

/** Removes secret values from a message, also where it has them escaped or in base64. */
export function redact(text: string, secrets: readonly string[] = []): string {
  return secrets
    .filter(Boolean)
    .flatMap((secret) => [Buffer.from(secret).toString('base64'), ...escaped(secret), secret])
    .toSorted((a, b) => b.length - a.length)
    .reduce(
      (clean, secret) => clean.replaceAll(secret.length < SHORTEST_ANYWHERE ? `"${secret}"` : secret, MARK),
      text,
    );
}
