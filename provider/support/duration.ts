const MILLISECONDS: Record<string, number> = {ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5};
// The build escapes no pattern, and one character beyond ASCII doubles the bundle's size in memory.
const PART = /(\d+\.?\d*|\.\d+)(ns|us|\u00b5s|ms|s|m|h)/g;

/** A duration such as `1h30m`, in milliseconds; undefined if the text is not one. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  if (!text || text.replace(PART, '')) return undefined;
  return [...text.matchAll(PART)].reduce(
    (sum, [, size, unit = '']) => sum + Number(size) * (MILLISECONDS[unit] ?? 0),
    0,
  );
}
