// Reads a patch's state into what the patch engine takes.
import * as z from 'zod/mini';
import {readinessCheck} from '../../provider/engine/apply/waits.ts';
import type {ErrorContext} from '../../provider/engine/session/failures.ts';
import {DIRECTIVE, type PatchEdit} from '../../provider/engine/patch/fields/edits.ts';
import {fieldsRecordSchema} from '../../provider/engine/patch/fields/record.ts';
import {freeTextsIn, shownBy, type Shown} from '../../provider/engine/patch/fields/shown.ts';
import {isSecret} from '../../provider/objects/built-in.ts';
import {contentOf} from '../../provider/objects/content.ts';
import {schemaPath} from '../../provider/objects/keyed-path.ts';
import {overlapsAny, parsePaths, type FieldPath} from '../../provider/objects/path.ts';
import {describeRef} from '../../provider/objects/reference.ts';
import {LAST_APPLIED_PATH, secretValues, sensitivePaths} from '../../provider/objects/sensitive.ts';
import {withIndexedPaths} from '../../provider/objects/user-paths.ts';
import {textAt, textsOf} from '../../provider/schema/state.ts';
import {parseExactly} from '../../provider/support/exact-json.ts';
import {objectOf, type JsonObject} from '../../provider/support/json.ts';
import {lazy} from '../../provider/support/lazy.ts';
import {toJson} from '../../provider/terraform/dynamic.ts';
import {UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {openStored, parts, refuseNewer, storedText} from '../../provider/terraform/stored.ts';
import {targetOf} from '../shared/kind-arguments.ts';
import {waitOptionsOf} from '../shared/wait.ts';

export const patchOf = (state: State): JsonObject => objectOf(toJson(state.patch));

/** It is an attribute because Terraform does not hand a tainted resource's private state to its delete. */
const trackingSchema = lazy(() => {
  const {flag} = parts();
  return z.object({
    record: fieldsRecordSchema(),
    /** The last update gave up waiting. */
    unfinished: flag,
  });
});

export type Tracking = z.infer<ReturnType<typeof trackingSchema>>;

const TRACKING_VERSION = 1;

export function trackingOf(state: State | null): Tracking | undefined {
  const text = textAt(state, 'tracking');
  if (!text) return undefined;
  return openStored('tracking attribute', trackingSchema(), () => {
    const {v: version, ...tracking} = objectOf(parseExactly(text));
    refuseNewer('tracking attribute', Number(version), TRACKING_VERSION);
    return tracking;
  });
}

export const formatTracking = ({record, unfinished}: Tracking): string =>
  storedText({v: TRACKING_VERSION, record, unfinished: unfinished || undefined});

function hiddenPathsOf(state: State): FieldPath[] {
  const {api} = targetOf(state);
  const named = withIndexedPaths(parsePaths(textsOf(state.sensitive_fields)), patchOf(state));
  const copy = named.length || isSecret(api) ? [LAST_APPLIED_PATH] : [];
  return [...named, ...sensitivePaths(undefined, api), ...copy];
}

export function hiddenIn(state: State): (edit: PatchEdit) => boolean {
  const paths = hiddenPathsOf(state);
  // The removal of an item stands for all that is in it.
  return ({source}) => overlapsAny(source.at(-1) === DIRECTIVE ? source.slice(0, -1) : source, paths);
}

export function shownIn(state: State, isSensitive = hiddenIn(state)): Shown {
  const showValues = state.show_values === UNKNOWN ? false : (state.show_values as boolean | null | undefined);
  return shownBy({kind: targetOf(state).api, isSensitive, showValues: showValues ?? undefined});
}

export const readinessCheckOf = (state: State) =>
  readinessCheck(targetOf(state).api, waitOptionsOf(state), {sensitivePaths: hiddenPathsOf(state)});

/** The values that are known to be secret. They are never sent for a dry run. */
export function secretsOf(state: State, prior: State | null): string[] {
  const earlier = trackingOf(prior)?.record.fields.filter(hiddenIn(state)) ?? [];
  return [
    ...secretValues(hiddenPathsOf(state), {...patchOf(state), ...targetOf(state).api}),
    ...secretValues([['values']], {values: earlier.flatMap(({was = null, written}) => [was, written])}),
  ];
}

/** A refusal may also quote what the patch leaves alone in `live`. */
export function errorContextOf(
  verb: string,
  state: State,
  prior: State | null = null,
  live?: JsonObject,
): ErrorContext {
  const ref = targetOf(state);
  const earlier = trackingOf(prior)?.record.fields ?? [];
  const freeTexts = [
    ...freeTextsIn(ref.api, patchOf(state)),
    ...freeTextsIn(ref.api, live && contentOf(live)),
    ...earlier.flatMap(({at, was}) => freeTextsIn(ref.api, was, schemaPath(at))),
  ];
  const secrets = [...secretsOf(state, prior), ...(state.show_values === true ? [] : freeTexts)];
  return {action: `${verb} ${describeRef(ref)}`, secrets};
}
