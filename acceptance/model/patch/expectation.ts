// What each field should hold, by the rules of the manual.
import {sameJson, type Json, type JsonObject} from '../../../provider/support/json.ts';
import type {Target} from './targets.ts';

interface Held {
  by: string;
  was: Json | undefined;
  wrote: Json | undefined;
}

export class Expectation {
  /** Whether nothing but patches that are undone has touched the object, so that not even an empty map may be left. */
  isAsMade = true;
  private readonly values = new Map<string, Json | undefined>();
  private readonly held = new Map<string, Held>();

  constructor(private readonly target: Target) {}

  get object(): JsonObject {
    const {object, slots} = this.target;
    const changed = Object.entries(slots).filter(([name, slot]) => !sameJson(this.values.get(name), slot.read(object)));
    return changed.reduce((sofar, [name, slot]) => slot.write(sofar, this.values.get(name)), object);
  }

  madeAnew(): void {
    for (const [name, slot] of Object.entries(this.target.slots)) this.values.set(name, slot.read(this.target.object));
    this.held.clear();
    this.isAsMade = true;
  }

  writtenByOther(slot: string, value: Json | undefined): void {
    this.values.set(slot, value);
    this.isAsMade = false;
  }

  /** Returns what became of the fields that the patch gave up. */
  applied(by: string, fields: JsonObject, restore: boolean): string[] {
    const outcomes: string[] = [];
    for (const [slot, held] of this.held) {
      const endsRemoval = !restore && this.target.slots[slot]?.isItem && held.wrote === undefined && fields[slot];
      if (held.by !== by || (slot in fields && !endsRemoval)) continue;
      const isIntact = sameJson(this.values.get(slot), held.wrote);
      if (isIntact && restore) this.values.set(slot, held.was);
      else this.isAsMade = false;
      outcomes.push(!isIntact ? 'left theirs' : restore ? 'put back' : 'left ours');
      this.held.delete(slot);
    }
    for (const [slot, value] of Object.entries(fields)) {
      const [held, now] = [this.held.get(slot), this.values.get(slot)];
      this.held.set(slot, {by, was: held && sameJson(now, held.wrote) ? held.was : now, wrote: value ?? undefined});
      this.values.set(slot, value ?? undefined);
    }
    return outcomes;
  }
}
