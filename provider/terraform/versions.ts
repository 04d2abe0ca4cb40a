import {Problem} from './diagnostics.ts';

/** `what` names the part of the state that carries the version. */
export function refuseNewer(what: string, stored: number, supported: number): void {
  if (!(stored > supported)) return;
  throw new Problem(
    'State was written by a newer release',
    `Its ${what} has version ${stored}, and this release reads up to ${supported}. Upgrade the provider; the state is untouched.`,
  );
}
