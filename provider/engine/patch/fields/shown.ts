// What a patch prints of the values in its object: only those that are known to be public. All of it is pure.
import {isFreeText} from '../../../objects/free-text.ts';
import {schemaPath} from '../../../objects/keyed-path.ts';
import type {IndexedPath} from '../../../objects/path.ts';
import {dig, isObject, sameJson, type Json, type JsonObject} from '../../../support/json.ts';
import {DIRECTIVE, type PatchEdit} from './edits.ts';

export const SENSITIVE = '(sensitive value)';
export const HIDDEN_IN_PATCH = '(hidden)';

/** A field's value as it may be printed. `written` is what the patch has there, which Terraform prints or hides itself. */
export type Shown = (edit: PatchEdit, value: Json, written?: Json) => Json;

export interface Showing {
  kind: JsonObject;
  isSensitive(edit: PatchEdit): boolean;
  /** True shows free text too, and false no value. */
  showValues?: boolean;
}

export function shownBy({kind, isSensitive, showValues}: Showing): Shown {
  function shown(json: Json | undefined, path: IndexedPath, written: Json | undefined): Json {
    if (json == null || sameJson(json, written)) return json ?? null;
    const part = (step: string | number) => shown(dig(json, step), [...path, step], dig(written, step));
    if (Array.isArray(json)) return json.map((_, i) => part(i));
    if (isObject(json)) return Object.fromEntries(Object.keys(json).map((key) => [key, part(key)]));
    const isShown = showValues ?? (typeof json !== 'string' || !isFreeText(kind, path));
    return isShown ? json : HIDDEN_IN_PATCH;
  }
  return (edit, value, written) => (isSensitive(edit) ? SENSITIVE : shown(value, schemaPath(edit.at), written));
}

export const hasPlaceholder = (json: Json | undefined): boolean =>
  Array.isArray(json) || isObject(json)
    ? Object.values(json).some(hasPlaceholder)
    : json === HIDDEN_IN_PATCH || json === SENSITIVE;

/** The free text of an object, or of a value at that path in one. The server may quote any of it. */
export function freeTextsIn(kind: JsonObject, json: Json | undefined, path: IndexedPath = []): string[] {
  if (Array.isArray(json)) return json.flatMap((item, i) => freeTextsIn(kind, item, [...path, i]));
  if (isObject(json)) return Object.keys(json).flatMap((key) => freeTextsIn(kind, json[key], [...path, key]));
  return typeof json === 'string' && path.at(-1) !== DIRECTIVE && isFreeText(kind, path) ? [json] : [];
}
