// What a plan or a message may print of an object: only what is known to be public.
import {isDefinition, isSecret} from '../../objects/built-in.ts';
import {isFreeText} from '../../objects/free-text.ts';
import type {KubeObject} from '../../objects/object.ts';
import {refIn} from '../../objects/reference.ts';
import {secretValues} from '../../objects/sensitive.ts';
import {digest} from '../../support/digest.ts';
import {keysIn, omit, own, type JsonObject} from '../../support/json.ts';
import {lazy} from '../../support/lazy.ts';
import {redact} from '../../support/redact.ts';
import {mapLeaves, withoutDigests, type LeafPath, type Masking} from './masking.ts';
import {HIDDEN, Provenance, WORD} from './provenance.ts';
import type {Member, PublicTexts} from './record.ts';

/** An object, and whether all its text is from files. */
export interface Sourced {
  object: KubeObject;
  isPublic?: boolean;
}

/** A message quotes a value. Out of quotes, a shorter one is as likely one of its own words. */
const SHORTEST_UNQUOTED = 8;

/** The keys that an object gets beside what its template says: a Secret's data, a namespace and Helm's marks. */
const ADDED_WORDS =
  /^(data|metadata|name(space)?|labels|annotations|app|kubernetes|io|managed|by|meta|helm|sh|release)$/;

const keyOf = (text: string) => digest(text, 8);

const allHidden = (text: string) => text.replace(/\S.*/g, HIDDEN);

function eachFreeText(object: JsonObject, visit: (text: string) => void): void {
  // A definition's spec is large, and has none.
  const walked = isDefinition(object) ? omit(object, ['spec']) : object;
  mapLeaves({...walked, metadata: omit(object.metadata as JsonObject, ['managedFields'])}, (leaf, path) => {
    if (typeof leaf === 'string' && leaf && isFreeText(object, path)) visit(leaf);
    return leaf;
  });
}

export class Printing {
  /** The chart may put these elsewhere too. */
  private readonly ofSecrets = lazy(() =>
    [...this.all].flatMap(({object}) => (isSecret(object) ? secretValues([], object) : [])),
  );
  private readonly provenance = lazy(() => this.masking.hiding.provenance?.withGiven(this.ofSecrets()));

  private readonly sensitiveWords = lazy(
    () =>
      new Set([
        ...this.all.flatMap((it) => this.sensitiveWordsOf(it) ?? []),
        ...[...this.members].flatMap((it) => it.sensitiveWords ?? []),
      ]),
  );

  /** `all` are the objects that the set is to have, and `members` those that it has. */
  constructor(
    readonly masking: Masking,
    private readonly all: readonly Sourced[],
    private readonly members: readonly Member[] = [],
  ) {}

  /** Free text of a masked object, with what is not public hidden. It keeps its lines. */
  private publicPart(text: string, {isPublic}: Sourced): string {
    if (isPublic) return withoutDigests(text);
    const provenance = this.provenance();
    return provenance ? withoutDigests(text, (part) => provenance.printable(part)) : allHidden(text);
  }

  /** For a member's record, so that a later plan knows which of its old values it may print. */
  recordOf(masked: KubeObject, source: Sourced): Pick<Member, 'publicTexts' | 'sensitiveWords'> {
    if (!source.isPublic && !this.provenance()) return {publicTexts: undefined, sensitiveWords: undefined};
    const texts: PublicTexts = {};
    eachFreeText(masked, (text) => {
      const part = this.publicPart(text, source);
      if (part !== HIDDEN) texts[keyOf(text)] = part === text || part;
    });
    return {publicTexts: texts, sensitiveWords: this.sensitiveWordsOf(source)};
  }

  /** A text of the masked object that is wanted. */
  newText(text: string, path: LeafPath, source: Sourced): string {
    return this.printed(text, path, source.object, () => this.publicPart(text, source));
  }

  /** A text that a member has. Where its record does not know it, only the words that `successor` prints are public. */
  oldText(text: string, path: LeafPath, {manifest, publicTexts = {}}: Member, successor = ''): string {
    return this.printed(text, path, manifest, () => {
      const known = own(publicTexts, keyOf(text));
      if (known) return known === true ? text : known;
      const bySuccessor = new Provenance({files: [successor], names: [], given: []});
      return withoutDigests(text, (part) => bySuccessor.printable(part));
    });
  }

  private printed(text: string, path: LeafPath, object: JsonObject, publicPart: () => string): string {
    if (!text || !isFreeText(object, path)) return withoutDigests(text);
    return this.withoutSecrets(this.masking.hiding.show === 'all' ? withoutDigests(text) : publicPart());
  }

  private withoutSecrets(text: string): string {
    return this.ofSecrets()
      .flatMap((value) => (text.includes(value.trim().split('\n')[0] ?? '') ? value.split('\n') : []))
      .reduce(
        (rest, line) =>
          line.trim().length >= SHORTEST_UNQUOTED || rest === line
            ? rest.replaceAll(line.trim() || '\0', '(sensitive)')
            : rest,
        text,
      );
  }

  /** The words of an object's name and keys that may be made of a sensitive value. No mask can stand for those in state. */
  sensitiveWordsOf({object, isPublic}: Sourced): string[] | undefined {
    const {provenance} = this.masking.hiding;
    if (isPublic || !provenance?.sources.plain) return undefined;
    const names = [refIn(object).name, ...keysIn(isDefinition(object) ? object.metadata : object)];
    const words = [...new Set(names.flatMap((text) => text.match(WORD) ?? []))];
    const found = words.filter((word) => !ADDED_WORDS.test(word) && !provenance.explains(word));
    return found.length ? found : undefined;
  }

  /** The name of an object or a field. */
  name(text: string): string {
    const words = this.sensitiveWords();
    return this.masking.maskKey(withoutDigests(text)).replace(WORD, (word) => (words.has(word) ? '(sensitive)' : word));
  }

  /** What no message about these objects may quote. */
  secretsOf(...sources: (Sourced | undefined)[]): string[] {
    const {masking} = this;
    const [hidden, shown] = [new Set<string>(), new Set<string>()];
    const known = sources.filter((it) => it !== undefined);
    for (const source of known) {
      const {object} = source;
      const {name, namespace} = refIn(object);
      for (const text of [name, namespace ?? '']) shown.add(text);
      const classify = (text: string) => (this.publicPart(text, source) === text ? shown : hidden).add(text);
      if (masking.hiding.show === 'public') eachFreeText(object, classify);
      if (masking.hiding.show === 'paths') for (const text of secretValues([[]], object)) hidden.add(text);
    }
    const spellings = (text: string) => [
      JSON.stringify(text),
      ...text.split('\n').flatMap((line) => (line.trim().length >= SHORTEST_UNQUOTED ? [line.trim()] : [])),
    ];
    return [
      ...masking.secretsOf(...known.map(({object}) => object)),
      ...[...hidden].filter((text) => !shown.has(text)).flatMap(spellings),
    ];
  }

  redact(text: string, ...sources: (Sourced | undefined)[]): string {
    return redact(text, this.secretsOf(...sources));
  }
}
