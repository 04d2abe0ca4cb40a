// What each field should hold, by the rules of the manual.
import {sameJson, type Json, type JsonObject} from '../../../provider/support/json.ts';
import type {Target} from './targets.ts';

interface Held {
  by: string;
  was: Json | undefined;
  wrote: Json | undefined;
  /** The item's turn in `appended` before the patch. */
  turn: number | undefined;
}

export class Expectation {
  /** Whether nothing but patches that are undone has touched the object, so that not even an empty map may be left. */
  isAsMade = true;
  private readonly values = new Map<string, Json | undefined>();
  private readonly held = new Map<string, Held>();
  /** The list items that were added at the end, each with its turn. The others stand where the object had them. */
  private readonly appended = new Map<string, number | undefined>();
  private turns = 0;

  constructor(private readonly target: Target) {}

  get object(): JsonObject {
    const {object, slots} = this.target;
    const turnOf = (name: string) => this.appended.get(name) ?? 0;
    return Object.entries(slots)
      .filter(([name, slot]) => turnOf(name) || !sameJson(this.values.get(name), slot.read(object)))
      .sort(([a], [b]) => turnOf(a) - turnOf(b))
      .reduce(
        (sofar, [name, slot]) => slot.write(turnOf(name) ? slot.write(sofar, undefined) : sofar, this.values.get(name)),
        object,
      );
  }

  madeAnew(): void {
    for (const [name, slot] of Object.entries(this.target.slots)) this.values.set(name, slot.read(this.target.object));
    this.held.clear();
    this.appended.clear();
    this.isAsMade = true;
  }

  writtenByOther(slot: string, value: Json | undefined): void {
    this.write(slot, value);
    this.isAsMade = false;
  }

  /** Returns what became of the fields that the patch gave up. */
  applied(by: string, fields: JsonObject, restore: boolean): string[] {
    const outcomes: string[] = [];
    for (const [slot, held] of this.held) {
      const endsRemoval = !restore && this.target.slots[slot]?.isItem && held.wrote === undefined && fields[slot];
      if (held.by !== by || (slot in fields && !endsRemoval)) continue;
      const isIntact = sameJson(this.values.get(slot), held.wrote);
      if (isIntact && restore) {
        this.values.set(slot, held.was);
        this.appended.set(slot, held.turn);
      } else this.isAsMade = false;
      outcomes.push(!isIntact ? 'left theirs' : restore ? 'put back' : 'left ours');
      this.held.delete(slot);
    }
    for (const [slot, value] of Object.entries(fields)) {
      const [held, now] = [this.held.get(slot), this.values.get(slot)];
      const {was, turn} = held && sameJson(now, held.wrote) ? held : {was: now, turn: this.appended.get(slot)};
      this.held.set(slot, {by, was, turn, wrote: value ?? undefined});
      // An item whose removal ends is put back before it gets its value.
      if (now === undefined && was !== undefined && value !== null) {
        this.values.set(slot, was);
        this.appended.set(slot, turn);
      }
      this.write(slot, value ?? undefined);
    }
    return outcomes;
  }

  private write(slot: string, value: Json | undefined): void {
    const isNewItem = this.target.slots[slot]?.isItem && value !== undefined && this.values.get(slot) === undefined;
    if (isNewItem) this.appended.set(slot, ++this.turns);
    this.values.set(slot, value);
  }
}
