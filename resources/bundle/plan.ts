// The plan of a bundle.
import {planObjects} from '../../provider/engine/bundle/plan.ts';
import type {ShownObjects} from '../../provider/engine/bundle/shown.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import type {Change, Plan} from '../../provider/terraform/provider.ts';
import {hasUnknown, sameValue, UNKNOWN} from '../../provider/terraform/value.ts';
import {bundleBlock} from './arguments.ts';
import {readInput, type Input} from './input.ts';
import {isRenamed, refuseTakenName, renamedTracking} from './renaming.ts';
import {planOverExisting} from './resuming.ts';
import {nameOf, optionsOf, trackingOf} from './state.ts';
import {successorMark} from '../sets/succession.ts';

/** By their digest, the objects that this run has planned. Terraform plans a resource again just before it applies it. */
export const plannedInputs = () => new Map<unknown, Input>();

const ARGUMENTS = [
  ...Object.keys(bundleBlock.attributes).filter(
    (name) => name !== 'yaml_wo' && !bundleBlock.attributes[name]?.computed,
  ),
  ...Object.keys(bundleBlock.blocks),
];

export async function planBundle({prior, config}: Change, session: Session): Promise<Plan> {
  const planned = {
    ...config,
    yaml_wo: null,
    objects: UNKNOWN,
    changes: UNKNOWN,
    tracking: UNKNOWN,
    status: 'applied',
    data_deletions: prior?.data_deletions ?? 0,
  };
  const isNamed = !hasUnknown([config.name ?? null, config.namespace ?? null]);
  const isRename = prior && isNamed && isRenamed(prior, config);
  if (isRename && !session.offline) await refuseTakenName(prior, nameOf(config), session);
  const tracking = prior && (isRename ? renamedTracking(prior, nameOf(config)) : trackingOf(prior));
  const options = optionsOf(config, tracking?.progress);
  const isSame = prior?.status === 'applied' && ARGUMENTS.every((name) => sameValue(prior[name], config[name]));
  const input = await readInput(config, options, session, isSame ? tracking?.progress.settled : undefined);
  if (prior && input.isSettled) return {state: prior};
  const {wanted, digest} = input;
  if (!prior) planned.data_deletions = await planOverExisting(config, wanted, session);
  const mark = prior ? undefined : successorMark(options.owner.title, session);
  if (!wanted || (prior && hasUnknown(config.ignore_fields)))
    return {state: {...planned, input_digest: digest}, private: mark};

  const earlier = tracking
    ? {record: tracking.record, objects: (isRename ? {} : prior.objects) as ShownObjects}
    : undefined;
  const {objects, changes, hasWrites, dataDeletions} = await planObjects(
    {all: wanted, prior: earlier},
    options,
    session,
  );
  if (isSame && !hasWrites) return {state: prior};
  // The digest does not cover write-only values, so two bundles may share it.
  if (config.yaml_wo == null) session.runState.get(plannedInputs).set(digest, input);
  const data_deletions = Number(planned.data_deletions) + dataDeletions;
  // The text has to be the same when the apply plans again, with these values known.
  const isFinal = digest !== UNKNOWN && !options.hiding.incomplete && !session.offline;
  if (!isFinal && prior && changes)
    session.diagnostics.warn(
      `The changes of ${options.owner.title}, as far as they are known`,
      changes.replace(/^/gm, '  ').trimEnd(),
    );
  const text = isFinal || (!prior && !options.hiding.incomplete) ? changes || null : UNKNOWN;
  return {state: {...planned, objects, changes: text, input_digest: digest, data_deletions}, private: mark};
}
