// The API server's refusals and warnings that only their words tell from others of the same status and reason.
// acceptance/scenarios/reliability/wording.acc.ts has a real server say each.

export const WORDING = {
  missingPermission: /cannot (\w+) resource "([^"]+)" in API group "([^"]*)"(?: in the namespace "([^"]+)")?/,
  grantsMoreThanHeld: /attempting to grant RBAC/,
  deniedByPolicy: /denied request/,
  deniedByWebhook: /denied the request/,
  webhookDown: /failed calling webhook "([^"]*)"/,
  conversionWebhookDown: /conversion webhook for .* failed/s,
  webhookLacksDryRun: /does not support dry run/,
  starting: /not yet ready to handle request/,

  /** A patch that cannot be decoded is quoted back with the whole object. */
  quotedObject: /Invalid value: "(?:\{|map\[)(?:[^"\\]|\\.)*"/,
  strictDecoding: /strict decoding error/,
  unknownField: /unknown field \\?"([^"\\]+)/,
  /** Server-side apply words an unknown field in its own way. */
  undeclaredField: /\s\.(\S+): field not declared in schema/,
  unfitForSchema: /failed to create (typed (patch|live) object|manager for existing fields)/,
  /** A conversion between versions fails alike each time, unless its webhook is down. */
  unconvertible:
    /failed to (merge config|prune fields|compare objects|convert (old|new) object)(?!.*webhook)|invalid group\/version/s,
  tooLarge: /request is too large/,
  immutable: /immutable/i,
  deprecated: /deprecated/i,

  missingAccount: /serviceaccount "([^"]*)" not found/,
  missingPriorityClass: /no \w+ with name/,
  missingRuntimeClass: /RuntimeClass "[^"]*" not found/,
  secondDefault: /already marked as default/,
  overQuota: /exceeded quota/,
  quotaUncounted: /status unknown for quota/,
  namespaceTerminating: /is being terminated/,

  alreadyAllocated: /already allocated/,
  healthCheckPortTaken: /HealthCheck.*already allocated/is,
  addressRefused: /failed to allocate IP ([\da-f.:]+): /i,
  nodePortRepeated: /duplicate nodePort/,
  outOfRange: /not in the valid range/,
  familiesNeedDualStack: /when multiple/,
  secondFamilyHeld: /to release the secondary/,
  familyNotConfigured: /not configured/,
} as const;

export type Wording = keyof typeof WORDING;

export const says = (text: string, ...wordings: readonly Wording[]): boolean =>
  wordings.some((wording) => WORDING[wording].test(text));

/** The same pattern, for `matchAll` and `replaceAll`. */
export const each = (wording: Wording): RegExp => new RegExp(WORDING[wording], `${WORDING[wording].flags}g`);
