// A set may have thousands of objects, so a message names only the first few.
import {Problem} from '../../terraform/diagnostics.ts';

export const MOST_NAMED = 10;

export function bulleted<T>(items: readonly T[], line: (item: T) => string): string {
  const more = items.length > MOST_NAMED ? [`  and ${items.length - MOST_NAMED} more`] : [];
  return [...items.slice(0, MOST_NAMED).map((item) => `  ${line(item)}`), ...more].join('\n');
}

/** Throws the first few problems as one error. Does nothing if there are none. */
export function throwAll(problems: readonly unknown[]): void {
  if (!problems.length) return;
  const more = problems.length - MOST_NAMED;
  const rest = more > 0 ? [new Problem(`${more} more errors`, `Only the first ${MOST_NAMED} are shown.`)] : [];
  throw new AggregateError([...problems.slice(0, MOST_NAMED), ...rest]);
}
