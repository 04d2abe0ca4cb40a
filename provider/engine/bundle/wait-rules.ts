// What a set's `wait_for` puts in the place of the usual readiness of some objects.
import {refIn} from '../../objects/reference.ts';
import type {JsonObject} from '../../support/json.ts';
import {readinessCheck} from '../apply/waits.ts';
import type {Session} from '../session/session.ts';
import type {BundleOptions, WaitFor} from './options.ts';
import {isMeantBy} from './user-paths.ts';
import type {ReadinessRule} from './waits.ts';

/** The last entry that means an object decides. Undefined if nothing at all is waited for. */
export function withWaitsFor(usual: ReadinessRule | undefined, options: BundleOptions): ReadinessRule | undefined {
  const {waitsFor = []} = options;
  if (!waitsFor.length) return usual;
  return (object) => {
    const entry = waitsFor.findLast((it) => isMeantBy(it, object));
    if (!entry) return usual?.(object);
    // Only a status is sure to hold nothing of the input, so no message quotes any other field.
    return entry.skip ? undefined : readinessCheck({...refIn(object).api}, entry, {sensitivePaths: SPEC_AND_DATA});
  };
}

const SPEC_AND_DATA = [['spec'], ['data'], ['metadata']];

export function warnOfIdleWaits(
  objects: readonly JsonObject[],
  {waitsFor = []}: BundleOptions,
  session: Session,
): void {
  const describe = ({kind, name, namespace}: WaitFor) => [kind, namespace, name].filter(Boolean).join('/');
  for (const [i, entry] of waitsFor.entries())
    if (!objects.some((object) => isMeantBy(entry, object)))
      session.diagnostics.warn('A wait_for matches no object', `There is no ${describe(entry)}.`, ['wait_for', i]);
}
