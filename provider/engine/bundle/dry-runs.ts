// Tries a set's planned writes as the provider's `dry_run` asks. Sensitive values are never sent for that.
import {asPrerequisite, prerequisitesOf} from '../../objects/apply-order.ts';
import {refIn} from '../../objects/reference.ts';
import {containsUnknown} from '../../support/json.ts';
import {tryCreate} from '../apply/create.ts';
import {tryUpdate} from '../apply/update.ts';
import {checkOnServer} from '../writes/dry-run.ts';
import type {Session} from '../session/session.ts';
import type {SetChanges} from './changes/changes.ts';
import {holdsMask} from './masking.ts';
import {applyOptionsFor, errorContextFor, memberUpdateOf, warningsAbout} from './members.ts';
import type {BundleOptions} from './options.ts';
import type {Printing} from './printing.ts';

export async function tryOnServer(
  {created, offered, edited}: Pick<SetChanges, 'created' | 'offered' | 'edited'>,
  printing: Printing,
  options: BundleOptions,
  session: Session,
): Promise<void> {
  const {masking} = printing;
  const writes = [
    ...[...created.map(({wanted}) => wanted), ...offered].map((wanted) => ({wanted, update: undefined})),
    ...edited.flatMap((update) => (update.replacedSince ? [] : [{wanted: update.wanted, update}])),
  ];
  // The server would judge a custom object by the definition that this apply changes.
  const changing = new Set(writes.map(({wanted}) => asPrerequisite(wanted.object)));
  const tried = writes.map(async ({wanted, update}) => {
    const object = update?.edit.after ?? wanted.object;
    if (containsUnknown(object) || masking.hiding.incomplete || holdsMask(masking.mask(object))) return;
    if (prerequisitesOf(object).some((name) => name.startsWith('kind') && changing.has(name))) return;
    const [verb, how] = [update ? 'update' : 'create', applyOptionsFor(object, options, wanted.isRendered)] as const;
    const write = {verb, ref: refIn(object), context: errorContextFor(verb, wanted, printing)};
    await checkOnServer(write, {...session, onWarning: warningsAbout(wanted, printing, session)}, async (short) =>
      update
        ? tryUpdate(await memberUpdateOf(update.edit, options), how, update.member.record, short)
        : tryCreate(object, short, wanted.isRendered),
    );
  });
  await Promise.all(tried);
}
