/**
 * An answer that the build encoded ahead of time. The build replaces this module; run from source, there is none and
 * the provider describes itself.
 */
export const prebuilt = (_name: string): Uint8Array | undefined => undefined;
