// The `metadata` of a helm_release. It is not sensitive there, so it says no more than hashicorp/helm's does.
import {withValueAt} from '../../provider/helm/values.ts';
import {blockAt} from '../../provider/schema/state.ts';
import {parseExactly, unicodeEscape} from '../../provider/support/exact-json.ts';
import {canonicalJson, dig} from '../../provider/support/json.ts';
import {sameValue, UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {progressOf} from '../helm/state.ts';
import {plainValuesOf} from '../helm/values.ts';

const FREE_TEXT = ['values', 'notes'];

/** As Go writes JSON, so that an output of it stays the same under either provider. */
function maskedValues(text: string, state: State): string {
  if (state.set_wo_revision) return '{}';
  const recorded = typeof state.tracking === 'string' ? progressOf(state).sensitive : [];
  const masked = [...plainValuesOf(state).sensitive, ...recorded].reduce(
    (json, path) => (dig(json, ...path) === undefined ? json : withValueAt(json, path, '(sensitive value)')),
    parseExactly(text),
  );
  return canonicalJson(masked).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

/** For the release, which would take masks for what an earlier Bowline left, and read its record again. */
export function withoutFreeText(state: State): State {
  const metadata = blockAt(state, 'metadata');
  return typeof metadata?.values === 'string' ? {...state, metadata: {...metadata, values: null}} : state;
}

/** Values that the release did not look at are those of `earlier`. */
export function withMaskedValues(state: State, earlier: State | null): State {
  const metadata = blockAt(state, 'metadata');
  if (!metadata) return state;
  const {values} = metadata;
  const shown = typeof values === 'string' ? maskedValues(values, state) : values;
  return {...state, metadata: {...metadata, values: shown ?? blockAt(earlier, 'metadata')?.values ?? null}};
}

function withTexts(state: State, pick: (name: string, metadata: State) => State[string]): State {
  const metadata = blockAt(state, 'metadata');
  const texts = metadata && FREE_TEXT.map((name) => [name, pick(name, metadata)] as const);
  return texts ? {...state, metadata: {...metadata, ...Object.fromEntries(texts)}} : state;
}

/** A plan would print new values and notes, and Terraform never says which came from `sensitive()`. */
export function withNewTextsUnknown(planned: State, prior: State | null): State {
  const earlier = blockAt(prior, 'metadata');
  return withTexts(planned, (name, metadata) => {
    // It would also print the old notes, in which hashicorp/helm masks nothing.
    if (name === 'notes' && earlier && sameValue(metadata.revision, earlier.revision)) return earlier.notes;
    return sameValue(metadata[name], earlier?.[name]) ? metadata[name] : UNKNOWN;
  });
}

/** A refresh keeps the texts that state has for a revision, whichever provider wrote them. */
export function withStoredTexts(fresh: State, stored: State): State {
  const earlier = blockAt(stored, 'metadata') ?? {};
  return withTexts(fresh, (name, metadata) =>
    sameValue(metadata.revision, earlier.revision) ? (earlier[name] ?? metadata[name]) : metadata[name],
  );
}
