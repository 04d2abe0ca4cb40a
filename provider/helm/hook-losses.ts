// A hook is deleted before it runs again. That is a way in which a claim or a member can go, so the rules for loss apply.
import type {BundleRecord} from '../engine/bundle/record.ts';
import {mayBeReplaced} from '../engine/bundle/replacement.ts';
import {inBundle} from '../engine/bundle/wanted.ts';
import {warnOfDataLoss} from '../engine/replacement/data-loss.ts';
import type {Session} from '../engine/session/session.ts';
import {holdsData} from '../objects/storage.ts';
import {deletesOn, hooksFor} from './hooks.ts';
import {keyIn, manifestsInFile} from './manifest.ts';
import type {ReleaseOptions, ReleaseTarget} from './release.ts';

/** An error for a member that has become such a hook, and a warning for what always was one. */
export async function checkHookLosses(
  {operation, release}: Pick<ReleaseTarget, 'operation' | 'release'>,
  record: BundleRecord,
  options: ReleaseOptions,
  session: Session,
): Promise<void> {
  if (operation !== 'upgrade' || !options.runsHooks) return;
  const hooks = new Set((['pre-upgrade', 'post-upgrade'] as const).flatMap((event) => hooksFor(release.hooks, event)));
  const deleted = [...hooks].filter((it) => deletesOn(it, 'before-hook-creation') || deletesOn(it, 'hook-succeeded'));
  for (const item of deleted.flatMap(({manifest, path}) => manifestsInFile(manifest, path))) {
    const [object, member] = [inBundle(item, options), record.members.get(keyIn(item, options.namespace))];
    const cause = 'It has become a hook, which its policy deletes';
    const mayGo = !member || mayBeReplaced({object: member.manifest, keptBy: member.keptBy}, cause, options, session);
    if (mayGo && holdsData(object)) await warnOfDataLoss(object, session);
  }
}
