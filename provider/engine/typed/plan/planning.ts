import type {JsonObject} from '../../../support/json.ts';
import type {Report} from '../../../schema/shape.ts';
import type {Path, State} from '../../../terraform/value.ts';
import type {Memory} from '../private-state.ts';
import {isAtOrBelow, Trail} from '../../trail.ts';

/** Where the plan is in the resource, as its memory names the place and as HCL does. */
export interface Spot {
  trail: Trail;
  path: Path;
  /** The memory's name for the place once this plan is applied: an edit can change an item's key. */
  nextTrail: Trail;
  immutable?: boolean;
}

export const rootSpot: Spot = {trail: Trail.root, nextTrail: Trail.root, path: []};

/** What the whole of one plan shares. */
export class Planning {
  readonly configuring: Trail[] = [];
  readonly leftovers: Path[] = [];

  constructor(
    readonly config: State,
    readonly prior: State | null,
    /** The prior state, expanded. */
    readonly priorObject: () => JsonObject,
    readonly memory: Memory,
    readonly report: Report,
  ) {}

  /** A copy for trying something out, whose findings go nowhere. */
  trial(): Planning {
    const silent = {error: () => undefined, warn: () => undefined};
    return new Planning(this.config, this.prior, this.priorObject, this.memory, silent);
  }

  wasConfigured(trail: Trail): boolean {
    return this.memory.configured?.includes(String(trail)) === true;
  }

  wasEdited(trail: Trail): boolean {
    for (const path in this.memory.edited) if (isAtOrBelow(path, String(trail))) return true;
    return false;
  }

  isForeign(trail: Trail): boolean {
    return this.memory.foreign?.includes(String(trail)) === true;
  }

  /** Whether what state holds here should go, now that the configuration is silent about it. */
  isUnwanted(trail: Trail): boolean {
    return this.wasConfigured(trail) || this.wasEdited(trail);
  }

  /** Notes that the configuration sets something of which state alone would not say so. */
  configures(trail: Trail): void {
    this.configuring.push(trail);
  }

  takesOver({trail, nextTrail}: Pick<Spot, 'trail' | 'nextTrail'>): void {
    if (this.isForeign(trail)) this.configures(nextTrail);
  }

  /** Notes a value that stays only because no apply has recorded whether the configuration once set it. */
  keepsLeftover({path, immutable}: Spot): void {
    if (!this.memory.configured && !immutable) this.leftovers.push(path);
  }
}
