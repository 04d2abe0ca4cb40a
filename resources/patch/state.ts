// Reads a patch's state into what the patch engine takes.
import {readinessCheck} from '../../provider/engine/apply/waits.ts';
import type {ErrorContext} from '../../provider/engine/common/failures.ts';
import {DIRECTIVE, type Edit} from '../../provider/engine/patch/fields/edits.ts';
import type {FieldsRecord} from '../../provider/engine/patch/fields/record.ts';
import {isSecret} from '../../provider/objects/built-in.ts';
import {overlapsAny, parsePaths, type FieldPath} from '../../provider/objects/path.ts';
import {describeRef} from '../../provider/objects/reference.ts';
import {LAST_APPLIED_PATH, secretValues, sensitivePaths} from '../../provider/objects/sensitive.ts';
import {textAt, textsOf} from '../../provider/schema/state.ts';
import {parseExactly, stringifyExactly} from '../../provider/support/exact-json.ts';
import {objectOf, type Json, type JsonObject} from '../../provider/support/json.ts';
import {toJson} from '../../provider/terraform/dynamic.ts';
import type {State} from '../../provider/terraform/value.ts';
import {refuseNewer} from '../../provider/terraform/versions.ts';
import {targetOf} from '../shared/kind-arguments.ts';
import {waitOptionsOf} from '../shared/wait.ts';

export const patchOf = (state: State): JsonObject => objectOf(toJson(state.patch));

/** It is an attribute because Terraform does not hand a tainted resource's private state to its delete. */
export interface Tracking {
  record: FieldsRecord;
  /** The last update gave up waiting. */
  unfinished?: boolean;
}

const TRACKING_VERSION = 1;

export function trackingOf(state: State | null): Tracking | undefined {
  const text = textAt(state, 'tracking');
  if (!text) return undefined;
  const {v: version, ...tracking} = parseExactly(text) as unknown as Tracking & {v: number};
  refuseNewer('tracking attribute', version, TRACKING_VERSION);
  return tracking;
}

export const formatTracking = ({record, unfinished}: Tracking): string =>
  stringifyExactly({v: TRACKING_VERSION, record: record as unknown as Json, unfinished: unfinished || undefined});

function hiddenPathsOf(state: State): FieldPath[] {
  const {api} = targetOf(state);
  const named = parsePaths(textsOf(state.sensitive_fields));
  const copy = named.length || isSecret(api) ? [LAST_APPLIED_PATH] : [];
  return [...named, ...sensitivePaths(undefined, api), ...copy];
}

export function hiddenIn(state: State): (edit: Edit) => boolean {
  const paths = hiddenPathsOf(state);
  // The removal of an item stands for all that is in it.
  return ({source}) => overlapsAny(source.at(-1) === DIRECTIVE ? source.slice(0, -1) : source, paths);
}

export const readinessCheckOf = (state: State) =>
  readinessCheck(targetOf(state).api, waitOptionsOf(state), {sensitivePaths: hiddenPathsOf(state)});

export function errorContextOf(verb: string, state: State, prior: State | null = null): ErrorContext {
  const [ref, isHidden] = [targetOf(state), hiddenIn(state)];
  const earlier = trackingOf(prior)?.record.fields.filter(isHidden) ?? [];
  return {
    action: `${verb} ${describeRef(ref)}`,
    secrets: [
      ...secretValues(hiddenPathsOf(state), {...patchOf(state), ...ref.api}),
      ...secretValues([['values']], {values: earlier.flatMap(({was = null, written}) => [was, written])}),
    ],
  };
}
