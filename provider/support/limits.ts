// What a manifest or a YAML text may hold at most. docs/manifest.md states both.
export const MAX_BYTES = 64 * 2 ** 20;
export const MAX_DEPTH = 200;
