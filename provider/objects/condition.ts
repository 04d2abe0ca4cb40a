import {arrayOf, dig, objectOf, type Json, type JsonObject} from '../support/json.ts';

/** The condition of that type in an object's status, or an empty object. */
export const conditionOf = (object: Json | undefined, type: string): JsonObject =>
  objectOf(arrayOf(dig(object, 'status', 'conditions')).find((condition) => dig(condition, 'type') === type));
