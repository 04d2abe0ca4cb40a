// What each field should hold, by the rules of the manual.
import {sameJson, type Json, type JsonObject} from '../../../provider/support/json.ts';
import {mayLosePlace} from '../stepper-allowances.ts';
import type {Target} from './targets.ts';

interface Held {
  by: string;
  was: Json | undefined;
  wrote: Json | undefined;
  /** The item's turn in `appended` before the patch. */
  turn: number | undefined;
  /** The count of `moves` before the apply that gave the field this value. */
  moves: number;
}

export class Expectation {
  /** Whether nothing but patches that are undone has touched the object, so that not even an empty map may be left. */
  isAsMade = true;
  /** Whether every list item must be in its place. */
  isInOrder = true;
  private readonly values = new Map<string, Json | undefined>();
  private readonly held = new Map<string, Held>();
  /** The list items that were added at the end, each with its turn. The others stand where the object had them. */
  private readonly appended = new Map<string, number | undefined>();
  /** How often an item has come or gone. */
  private moves = 0;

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
    this.isInOrder = true;
    this.isAsMade = true;
  }

  writtenByOther(slot: string, value: Json | undefined): void {
    this.write(slot, value);
    this.isAsMade = false;
  }

  /** Returns what became of the fields that the patch gave up. */
  applied(by: string, fields: JsonObject, restore: boolean): string[] {
    const [outcomes, returned, {moves}] = [[] as string[], [] as Held[], this];
    const putBack = (slot: string, held: Held) => {
      if (held.wrote === undefined && held.was !== undefined) returned.push(held);
      this.write(slot, held.was);
      this.appended.set(slot, held.turn);
    };
    for (const [slot, held] of this.held) {
      const endsRemoval = !restore && this.target.slots[slot]?.isItem && held.wrote === undefined && fields[slot];
      if (held.by !== by || (slot in fields && !endsRemoval)) continue;
      const isIntact = sameJson(this.values.get(slot), held.wrote);
      if (isIntact && restore) putBack(slot, held);
      else this.isAsMade = false;
      outcomes.push(!isIntact ? 'left theirs' : restore ? 'put back' : 'left ours');
      this.held.delete(slot);
    }
    for (const [slot, value] of Object.entries(fields)) {
      const [held, now] = [this.held.get(slot), this.values.get(slot)];
      const intact = held && sameJson(now, held.wrote) ? held : undefined;
      const {was, turn} = intact ?? {was: now, turn: this.appended.get(slot)};
      const isNew = !intact || !sameJson(now, value ?? undefined);
      this.held.set(slot, {by, was, turn, wrote: value ?? undefined, moves: isNew ? moves : intact.moves});
      // An item whose removal ends is put back before it gets its value.
      if (intact && now === undefined && isNew) putBack(slot, intact);
      this.write(slot, value ?? undefined);
    }
    // Two of the moves are the item's own.
    if (returned.some((held) => mayLosePlace(!held.turn, this.moves - held.moves - 2))) this.isInOrder = false;
    return outcomes;
  }

  private write(slot: string, value: Json | undefined): void {
    if (this.target.slots[slot]?.isItem && (value === undefined) !== (this.values.get(slot) === undefined))
      this.appended.set(slot, ++this.moves);
    this.values.set(slot, value);
  }
}
