// kubernetes_rollout_restart.
import {untilCreated} from '../../provider/engine/reads/background-creates.ts';
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import {fetchExisting, resolveRef} from '../../provider/engine/reads/live.ts';
import type {ClusterAction} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {waitUntilReady} from '../../provider/engine/waits/wait.ts';
import {RESTARTED_AT} from '../../provider/objects/added-metadata.ts';
import {readinessOf} from '../../provider/objects/readiness.ts';
import {describeRef} from '../../provider/objects/reference.ts';
import {declared} from '../../provider/schema/declared.ts';
import {
  block,
  bool,
  dig,
  looseShape,
  oneOf,
  rules,
  single,
  string,
  textAt,
  type JsonObject,
} from '../../provider/schema/index.ts';
import {timeLimit} from '../../provider/schema/timeouts.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {requiredText} from '../shared/kind-arguments.ts';

const API_VERSION = 'apps/v1';
/** A name of its own, so that no resource takes the stamp for something that it wrote. */
const MANAGER = 'kubernetes_rollout_restart';

const shape = looseShape({
  apiVersion: oneOf('The API version of the workload. It may be left out.', API_VERSION),
  kind: oneOf('The kind of the workload.', 'Deployment', 'StatefulSet', 'DaemonSet').required(),
  metadata: block(
    'The workload to restart.',
    looseShape({
      name: string('Its name.', rules.pathSegment).required(),
      namespace: string('Its namespace. Defaults to `default`.', rules.dnsLabel),
    }),
  ).required(),
  waitForRollout: bool('Waits until the new pods are available and the old ones gone. Defaults to `true`.'),
  timeouts: single(
    'The time limit.',
    looseShape({invoke: string('How long to restart and wait for. Defaults to "10m".', rules.durationText)}),
  ),
});

const partitionOf = (live: JsonObject) =>
  Number(dig(live, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0);

function whyNoPodWouldRestart(live: JsonObject): string | undefined {
  if (dig(live, 'spec', 'paused')) return 'It is paused (spec.paused)';
  if (dig(live, 'spec', 'updateStrategy', 'type') === 'OnDelete') return 'Its spec.updateStrategy.type is OnDelete';
  if (partitionOf(live) >= Math.max(1, Number(dig(live, 'spec', 'replicas') ?? 1)))
    return 'Its spec.updateStrategy.rollingUpdate.partition holds back every replica';
  return undefined;
}

export const rolloutRestart: ClusterAction = {
  ...declared('Replaces the pods of a workload by its own rolling update, as `kubectl rollout restart` does.', shape),

  invoke(config, progress, outer) {
    const named = {
      api: {apiVersion: API_VERSION, kind: requiredText(config, 'kind')},
      name: requiredText(config, 'metadata', 'name'),
      namespace: textAt(config, 'metadata', 'namespace'),
    };
    const limit = timeLimit(config, 'invoke', {invoke: 10});
    return withErrorContext({action: `restart ${describeRef(named)}`}, () =>
      withTimeLimit(limit, outer, async (session) => {
        await untilCreated(named, session);
        const ref = await resolveRef(named, session);
        const obstacle = whyNoPodWouldRestart(await fetchExisting('restart', ref, session));
        if (obstacle)
          throw new Problem(`Cannot restart ${describeRef(ref)}`, `${obstacle}, so no pod would be replaced.`);
        // With milliseconds, so that a second restart in the same second is one.
        const template = {metadata: {annotations: {[RESTARTED_AT]: new Date().toISOString()}}};
        const stored = await session.client.mergePatch(ref, {spec: {template}}, {...session, fieldManager: MANAGER});
        progress(`Restarting ${describeRef(ref)}`);
        if (partitionOf(stored))
          session.diagnostics.warn(
            `${describeRef(ref)} restarts only in part`,
            `Its spec.updateStrategy.rollingUpdate.partition holds back ${partitionOf(stored)} of its replicas.`,
          );
        if (config.wait_for_rollout === false) return;

        let said = '';
        const until = (object: JsonObject) => {
          const readiness = readinessOf(object);
          const news = readiness.ready ? 'it is rolled out' : readiness.reason;
          if (news !== said) progress(`${describeRef(ref)}: ${(said = news)}`);
          return readiness;
        };
        const {problem} = await waitUntilReady(
          ref,
          stored,
          {until, consequence: 'The restart stays in effect.'},
          session,
        );
        if (problem) throw problem;
      }),
    );
  },
};
