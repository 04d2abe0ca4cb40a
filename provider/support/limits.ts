// What a manifest or a YAML text may hold at most. docs/guides/manifest.md states these.
export const MAX_BYTES = 64 * 2 ** 20;
export const MAX_DEPTH = 200;
/** In one YAML text, counting keys and what aliases expand to. */
export const MAX_YAML_VALUES = 1_000_000;
