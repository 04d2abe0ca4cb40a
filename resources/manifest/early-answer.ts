// The state of an object whose create goes on in the background, and how a later run tells whether that was done.
import type {Session} from '../../provider/engine/common/session.ts';
import type {JsonObject} from '../../provider/support/json.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import {Diagnostics, type Diagnostic} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';
import {oursIn} from './drift.ts';
import {asDynamic, LATER} from '../../provider/terraform/dynamic.ts';
import {describe, targetOf} from './locate.ts';
import {completed, shownOf} from './object.ts';
import {formatTracking, trackingOf} from './tracking.ts';
import type {Visit} from './waiting-room.ts';
import {waitOf} from './waits.ts';
import {wantedBy} from '../../provider/objects/content.ts';

const UNMADE_NOTE =
  'It was entered in state while it waited, to let other resources start, and the next plan creates it anew. ' +
  'This resource only carries the message: if Terraform marks it tainted for that, "terraform untaint" keeps it.';

/** A create may be answered early if its name is known and nothing relies on a wait. `said` collects its warnings. */
export function earlyAnswer(
  planned: State,
  manifest: JsonObject,
  said: Diagnostics,
  {cluster}: Session,
): Visit<State>['early'] {
  const target = targetOf(manifest);
  if (!target.name || waitOf(planned, manifest)) return undefined;
  const where = cluster ? ` in cluster "${cluster}"` : '';
  return {
    answer: () => ({
      ...planned,
      object: completed(asDynamic(planned.object) ?? LATER, shownOf(wantedBy(manifest), planned, manifest)),
      tracking: formatTracking({overruled: [], authors: [], unseen: true}),
    }),
    outcome(error) {
      if (error) said.caught(error);
      return said.all.map(({severity, summary, detail}): Diagnostic => {
        if (severity === 'error') return {severity, summary: summary + where, detail: `${detail}\n\n${UNMADE_NOTE}`};
        return {severity, summary: `${summary} about ${describe(target)}${where}`, detail};
      });
    },
  };
}

/** If the create in the background failed, an object that someone else has made under that name is not ours. */
export function isStranger(state: State, {metadata}: KubeObject): boolean {
  if (!trackingOf(state)?.unseen) return false;
  const writers = (metadata.managedFields ?? []).filter(({subresource}) => !subresource);
  const createdAt = Date.parse(metadata.creationTimestamp ?? '');
  return (
    !writers.some(({manager = ''}) => oursIn(state)(manager)) &&
    writers.some(({time = ''}) => Date.parse(time) <= createdAt)
  );
}
