/** Progress and warnings go to stderr, so that stdout can be redirected. */
export const note = (line: string): void => console.error(line);

export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(causeOf).join(' ');
  return error instanceof Error ? error.message : String(error);
}
