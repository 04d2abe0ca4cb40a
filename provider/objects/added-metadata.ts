// The labels and annotations that tools and the server add to what an author wrote.
import type {Json, JsonObject} from '../support/json.ts';
import {holdsCopy} from './copies.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
export const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

const STAMPS = [
  RESTARTED_AT,
  'deployment.kubernetes.io/revision',
  'deprecated.daemonset.template.generation',
  'kubernetes.io/metadata.name',
];

/** The labels by which the server ties pods to their Job. */
export const isJobLabel = (key: Json): boolean =>
  /^(batch\.kubernetes\.io\/)?(controller-uid|job-name)$/.test(String(key));

/** An annotation in which a patch or a partial resource keeps the values that it overwrote. */
export const isNote = (key: string): boolean => /^bowline\/(kubernetes_patch|earlier-value)-/.test(key);

/** A label or annotation that a tool or the server adds to a write, and that then looks like the author's own. */
export const isAddedByTool = (key: string, object: JsonObject): boolean =>
  STAMPS.includes(key) ||
  isNote(key) ||
  holdsCopy(key, object) ||
  ((object.kind === 'Job' || object.kind === 'CronJob') && isJobLabel(key));
