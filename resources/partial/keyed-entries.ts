import {objectOf, type JsonObject} from '../../provider/schema/index.ts';
import {othersFields} from '../../provider/engine/patch/applied.ts';
import type {Part} from './partial-resource.ts';
import {asFoundIn, exchange, keysOf, type Slot, type Step} from '../../provider/engine/patch/entries.ts';

/** The behaviour of a part whose entries the server tracks one by one. */
export function slotted(slotsOf: (model: JsonObject) => Slot[]): Pick<Part, 'observe' | 'revise' | 'lingering'> {
  const slots = (model: JsonObject | undefined) => (model ? slotsOf(model) : []);
  const named = ({path, entries}: Slot) => keysOf(entries).map((key) => ({key, place: JSON.stringify([path, key])}));
  return {
    observe: (model, object) => ({
      ...model,
      ...Object.fromEntries(slots(model).map((slot) => [slot.field, asFoundIn(object, slot).entries])),
    }),
    revise: (applied, {before, after, live, manager}) =>
      exchange(applied, slots(before), slots(after), othersFields(live, manager)),
    lingering({before, after, live}) {
      const wanted = new Set(slots(after).flatMap((slot) => named(slot).map(({place}) => place)));
      const present = slots(before).flatMap((slot) => named(asFoundIn(live, slot)));
      return present.filter(({place}) => !wanted.has(place)).map(({key}) => `"${key}"`);
    },
  };
}

export const mapSlot = (model: JsonObject, field: string, ...path: Step[]): Slot => ({
  field,
  path,
  entries: objectOf(model[field]),
});

export const podTemplatePath = (kind: string): string[] =>
  kind === 'CronJob' ? ['spec', 'jobTemplate', 'spec', 'template'] : ['spec', 'template'];
