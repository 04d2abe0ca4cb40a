// Keeps sensitive values out of state and plans. A keyed digest stands for each, by which it is recognised later.
import {createHmac} from 'node:crypto';
import {isDefinition, isSecret} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {counterpart, follow, withValue, type FieldPath} from '../../objects/path.ts';
import {LAST_APPLIED_PATH, secretValues} from '../../objects/sensitive.ts';
import {dig, isObject, isScalar, omit, own, sameJson, type Json, type JsonObject} from '../../support/json.ts';
import {lazy} from '../../support/lazy.ts';
import {SHORTEST_ANYWHERE} from '../../support/redact.ts';
import type {Hiding} from './options.ts';
import {placesOf} from '../../objects/user-paths.ts';
import {isWriteOnly, writeOnlyAnnotations} from './write-only.ts';

type Leaf = Exclude<Json, null | Json[] | JsonObject>;

export type LeafPath = readonly (string | number)[];

const DIGEST_LENGTH = 10;
const MASK = /\(sensitive ([\w-]{10})\)/;
/** All else of a Secret is masked, so that a misspelled `stringData` is too. */
const SHOWN_OF_SECRET = ['apiVersion', 'kind', 'metadata', 'type', 'immutable'];

const digestIn = (leaf: Json | undefined) => (typeof leaf === 'string' ? MASK.exec(leaf)?.[1] : undefined);

/** A copy with each scalar changed. What has no change below it is the very same value. */
export function mapLeaves(json: Json | undefined, change: (leaf: Leaf, path: LeafPath) => Json | undefined) {
  const path: (string | number)[] = [];
  function visit(value: Json | undefined): Json | undefined {
    if (isScalar(value)) return change(value, path);
    if (!Array.isArray(value) && !isObject(value)) return value;
    let result: Json | undefined = value;
    for (const [step, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      path.push(step);
      const changed = visit(item);
      path.pop();
      if (changed === item) continue;
      if (result === value) result = Array.isArray(value) ? [...value] : {...value};
      Reflect.defineProperty(result as object, step, {value: changed, enumerable: true, writable: true});
    }
    return result;
  }
  return visit(json);
}

export function holdsMask(json: Json | undefined): boolean {
  if (typeof json === 'string') return json.includes('(sensitive ') && MASK.test(json);
  return (Array.isArray(json) || isObject(json)) && Object.values(json).some(holdsMask);
}

/** A masked text as it is printed. `change` gets each part between its masks. */
export const withoutDigests = (text: string, change = (part: string) => part): string =>
  text
    .split(MASK)
    .map((part, i) => (i % 2 ? '(sensitive)' : change(part)))
    .join('');

/** What base64 makes of a text at each of the three offsets, without the characters that its neighbours decide. */
function base64Forms(text: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(text)]);
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

export class Masking {
  private readonly values: string[];
  /** The values, also in base64. */
  private readonly wholes: Set<string>;
  /** Spellings in which a value may be part of a longer text. */
  private readonly encoded: string[];
  /** A plan masks an object several times, and most of its texts are the same before and after. */
  private readonly spelled = new Map<Leaf, string>();

  constructor(
    readonly hiding: Hiding,
    private readonly key: string,
  ) {
    // A value from a file often ends in a line break that the object does not have.
    const values = hiding.values.flatMap((value) => [value, value.trim()]).filter(Boolean);
    this.values = [...new Set(values)].sort((a, b) => b.length - a.length);
    this.wholes = new Set(this.values.flatMap((value) => [value, Buffer.from(value).toString('base64')]));
    this.encoded = this.values.flatMap((value) =>
      value.length < SHORTEST_ANYWHERE
        ? []
        : [...base64Forms(value), JSON.stringify(value).slice(1, -1), encodeURIComponent(value)],
    );
  }

  withoutProvenance(): Masking {
    return new Masking({...this.hiding, provenance: undefined}, this.key);
  }

  digest(text: string): string {
    return createHmac('sha256', this.key).update(text).digest('base64url').slice(0, DIGEST_LENGTH);
  }

  private whole = (leaf: Leaf): Json => (digestIn(leaf) ? leaf : `(sensitive ${this.digest(String(leaf))})`);

  private mayHaveValue(text: string): boolean {
    const isIn = (form: string) => form.includes('\n') || text.includes(form);
    return this.wholes.has(text) || this.values.some(isIn) || this.encoded.some(isIn);
  }

  /** The text around a sensitive value stays readable. The digest is that of the whole text. */
  maskText(text: string): string {
    if (!this.mayHaveValue(text) || digestIn(text)) return text;
    const mask = () => this.whole(text) as string;
    if (this.wholes.has(text)) return mask();
    const parts = this.values.reduce(
      (rest, value) => (value.length < SHORTEST_ANYWHERE ? rest : rest.flatMap((part) => part.split(value))),
      [text],
    );
    if (this.encoded.some((form) => parts.some((part) => part.includes(form)))) return mask();
    // A value of several lines may have been indented.
    const isIndented = (value: string) => value.includes('\n') && unspaced(parts.join()).includes(unspaced(value));
    if (this.values.some(isIndented)) return mask();
    return parts.length > 1 ? parts.join(mask()) : text;
  }

  /** Also masks what a template may have made of a sensitive value. Small numbers are what templates compute. */
  private maskSpellings(leaf: Leaf): string {
    const masked = this.spelled.get(leaf) ?? this.withoutSpellings(leaf);
    this.spelled.set(leaf, masked);
    return masked;
  }

  private withoutSpellings(leaf: Leaf): string {
    const [text, {provenance}] = [String(leaf), this.hiding];
    const masked = this.maskText(text);
    if (!provenance || digestIn(text) || (typeof leaf !== 'string' && text.length < SHORTEST_ANYWHERE)) return masked;
    const mask = lazy(() => this.whole(text) as string);
    return masked
      .split(MASK)
      .map((part, i) => (i % 2 ? mask() : provenance.withoutUnexplained(part, mask)))
      .join('');
  }

  /** For the name of an object or a field. A new set's plan has no key yet, so the mask has no digest of the value. */
  maskKey(name: string): string {
    const hidden = this.values.filter((value) => value.length >= SHORTEST_ANYWHERE);
    return hidden.reduce((text, value, i) => text.replaceAll(value, `(sensitive ${i + 1})`), name);
  }

  private hiddenPlaces(object: JsonObject): FieldPath[] {
    const sections = isSecret(object) || isWriteOnly(object) ? Object.keys(omit(object, SHOWN_OF_SECRET)) : [];
    const paths = [...this.hiding.paths, ...sections.map((key) => [key]), ...writeOnlyAnnotations(object)];
    if (paths.length) paths.push(LAST_APPLIED_PATH);
    return paths.flatMap((path) => placesOf(object, path)).filter((path) => follow(object, path) != null);
  }

  mask(object: KubeObject): KubeObject {
    let masked: Json | undefined = object;
    for (const place of this.hiddenPlaces(object)) {
      // The name of a list's item is its key, and stays readable as a map's keys do.
      const isKey = (path: FieldPath) => path.at(-1) === 'name' && typeof [...place, ...path].at(-2) === 'number';
      const value = mapLeaves(follow(masked, place), (leaf, path) => (isKey(path) ? leaf : this.whole(leaf)));
      masked = withValue(masked, place, value);
    }
    // A definition's spec is large, and has nothing of the values.
    const isTemplated = (path: LeafPath) => path[0] !== 'spec' || !isDefinition(object);
    if (this.values.length || this.hiding.provenance?.sources.plain)
      masked = mapLeaves(masked, (leaf, path) => {
        const text =
          typeof leaf === 'boolean' ? '' : isTemplated(path) ? this.maskSpellings(leaf) : this.maskText(String(leaf));
        return text && text !== String(leaf) ? text : leaf;
      });
    if (masked === object) return object;
    // What says which object this is has to stay.
    const {apiVersion, kind, metadata} = object;
    const {name, namespace} = metadata;
    const result = masked as KubeObject;
    return {...result, apiVersion, kind, metadata: {...result.metadata, name, ...(namespace && {namespace})}};
  }

  /** Puts back each value that one of the sources has. One that none has stays masked, and so differs from them all. */
  unmask(masked: KubeObject, ...sources: (JsonObject | undefined)[]): KubeObject {
    if (!holdsMask(masked)) return masked;
    let known: Map<string, Json> | undefined;
    const search = (digest: string) => {
      if (!known) {
        // An empty value that someone has filled is in no source.
        const all = (known = new Map<string, Json>([[this.digest(''), '']]));
        for (const source of sources.toReversed())
          mapLeaves({...source, metadata: {...(source?.metadata as JsonObject), managedFields: null}}, (leaf) => {
            all.set(this.digest(String(leaf)), leaf);
            return leaf;
          });
      }
      return known.get(digest);
    };
    return mapLeaves(masked, (leaf, path) => {
      const digest = digestIn(leaf);
      if (!digest) return leaf;
      const inPlace = sources.map((source) => follow(source, path));
      return inPlace.find((it) => isScalar(it) && this.digest(String(it)) === digest) ?? search(digest) ?? leaf;
    }) as KubeObject;
  }

  /**
   * Masks an edit of `plain`, which `masked` stands for. Whatever takes the place of a masked value is masked too, since
   * a refresh is not told of write-only values.
   */
  maskEdit(edited: KubeObject, plain: KubeObject, masked: KubeObject): KubeObject {
    const visit = (is: Json | undefined, was: Json | undefined, shown: Json | undefined): Json | undefined => {
      if (sameJson(is, was)) return shown;
      if (isObject(is) && isObject(was) && isObject(shown))
        return Object.fromEntries(Object.keys(is).map((key) => [key, visit(is[key], own(was, key), own(shown, key))]));
      if (Array.isArray(is) && Array.isArray(was) && Array.isArray(shown) && is.length === was.length) {
        // A hidden item may have changed places with another.
        const isShuffled = is.filter((item, i) => !sameJson(item, was[i])).length > 1 && holdsMask(shown);
        return is.map((item, i) =>
          isShuffled && !sameJson(item, was[i])
            ? (mapLeaves(item, this.whole) ?? null)
            : (visit(item, was[i], shown[i]) ?? null),
        );
      }
      return holdsMask(shown) ? mapLeaves(is, this.whole) : is;
    };
    return this.mask(visit(edited, plain, masked) as KubeObject);
  }

  /** The values of these objects that are masked. */
  secretsOf(...objects: KubeObject[]): string[] {
    const masked = objects.flatMap((object) => {
      const [hidden, found] = [this.mask(object), secretValues(this.hiddenPlaces(object), object)];
      mapLeaves(hidden === object ? null : object, (leaf, path) => {
        if (dig(hidden, ...path) !== leaf && !path.includes('managedFields')) found.push(JSON.stringify(String(leaf)));
        return leaf;
      });
      return found;
    });
    return [...this.values, ...masked];
  }
}

const unspaced = (text: string) => text.replace(/\s+/g, '');

/** A mask is never sent. Where one is left, as in an ignored field that someone has changed, the live value takes its place. */
export const withLiveForMasks = (object: KubeObject, live: JsonObject | undefined): KubeObject =>
  holdsMask(object)
    ? (mapLeaves(object, (leaf, path) => (digestIn(leaf) ? counterpart(live, object, path) : leaf)) as KubeObject)
    : object;
