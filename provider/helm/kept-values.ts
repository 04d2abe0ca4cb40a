// A chart may take a value from the cluster, such as a password from its own Secret. Whoever changes it there is no drift.
import {Masking} from '../engine/bundle/masking.ts';
import type {BundleOptions} from '../engine/bundle/options.ts';
import type {BundleRecord} from '../engine/bundle/record.ts';
import type {Wanted, WantedObjects} from '../engine/bundle/wanted.ts';
import {editOf} from '../engine/bundle/members.ts';
import type {KubeObject} from '../objects/object.ts';
import {stringifyExactly} from '../support/exact-json.ts';
import {arrayOf, dig, isObject, own, sameJson, textIn, type Json} from '../support/json.ts';
import type {Release} from './record.ts';

/** A record holds no subchart, so one that had any may look things up too. */
export function mayLookUp({chart, config = {}, manifest = ''}: Release): boolean {
  const files = [...arrayOf(chart.templates), ...arrayOf(chart.files)];
  const texts = files.map((file) => Buffer.from(textIn(file, 'data') ?? '', 'base64').toString());
  return (
    arrayOf(dig(chart, 'metadata', 'dependencies')).length > 0 ||
    /^# Source: [^/]+\/charts\//m.test(manifest) ||
    [...texts, stringifyExactly([config, chart.values ?? null])].some((text) => /\blookup\b/.test(text))
  );
}

/** Whether any object exists and differs from the revision. */
export function hasEdits(wanted: WantedObjects, record: BundleRecord, options: BundleOptions): boolean {
  const masking = new Masking(options.hiding, record.key);
  return [...wanted.values()].some(({key, object}) => {
    const member = record.members.get(key);
    return member && editOf(member, object, masking, options).changes;
  });
}

/** What the revision has, apart from where the cluster and a new render agree on something else. */
export function keepingAgreed(
  stored: Json | undefined,
  live: Json | undefined,
  rendered: Json | undefined,
): Json | undefined {
  if (sameJson(stored, live)) return stored;
  if (sameJson(live, rendered)) return rendered;
  if (isObject(stored) && isObject(live) && isObject(rendered)) {
    const kept = Object.keys({...stored, ...rendered}).map((key) => [
      key,
      keepingAgreed(own(stored, key), own(live, key), own(rendered, key)),
    ]);
    return Object.fromEntries(kept.filter(([, value]) => value !== undefined));
  }
  if (!Array.isArray(stored) || arrayOf(live).length !== stored.length) return stored;
  return stored.map((item, i) => keepingAgreed(item, dig(live, i), dig(rendered, i)) ?? item);
}

/** The objects that a repair is to give. `rendered` are those of an upgrade with the same input. */
export function withKeptValues(
  stored: WantedObjects,
  rendered: WantedObjects,
  record: BundleRecord,
  options: BundleOptions,
): WantedObjects {
  const masking = new Masking(options.hiding, record.key);
  return new Map(
    [...stored].map(([key, wanted]): [string, Wanted] => {
      const [member, again] = [record.members.get(key), rendered.get(key)?.object];
      if (!member || !again) return [key, wanted];
      const live = masking.unmask(member.manifest, wanted.object, again);
      return [key, {...wanted, object: keepingAgreed(wanted.object, live, again) as KubeObject}];
    }),
  );
}
