import {entryPath, formatApiPath, isAtOrBelow, type FieldPath} from '../../../objects/path.ts';
import type {ShapeMember, Report} from '../../../schema/shape.ts';
import {UNKNOWN, type JsonObject} from '../../../support/json.ts';
import type {Path, State, Value} from '../../../terraform/value.ts';
import type {PrivateState} from '../private-state.ts';

/** Where the plan is in the resource, as HCL names the place and as the private state does. */
export interface PlanPosition {
  path: Path;
  apiPath: FieldPath;
  /** The private state's name for the place once this plan is applied: an edit can change an item's key. */
  nextApiPath: FieldPath;
  immutable?: boolean;
}

export const ROOT_POSITION: PlanPosition = {path: [], apiPath: [], nextApiPath: []};

export const entryPosition = (position: PlanPosition, key: Parameters<typeof entryPath>[1]): PlanPosition => ({
  ...position,
  apiPath: entryPath(position.apiPath, key),
  nextApiPath: entryPath(position.nextApiPath, key),
});

export interface PlanInput {
  config: State;
  prior: State | null;
  privateState: PrivateState;
  report: Report;
  /** Names the resource in the debug log. */
  subject?: string;
}

export const SILENT_REPORT: Report = {error: () => undefined, warn: () => undefined};

const lists = (paths: string[] | undefined, path: FieldPath) => !!paths?.length && paths.includes(formatApiPath(path));

/** What the whole of one plan shares. */
export class PlanContext {
  /** What the configuration sets, where state alone would not say so. */
  readonly configuring: FieldPath[] = [];
  /** Values that stay only because no apply has recorded whether the configuration once set them. */
  readonly unconfigured: Path[] = [];

  constructor(
    readonly input: PlanInput,
    /** The prior state, expanded. */
    readonly priorModel: () => JsonObject,
    /** Whether the configuration itself changes the object. */
    readonly changesObject: () => boolean,
    /** What is planned for a value that the server will fill. */
    readonly filledByServer: Value = UNKNOWN,
  ) {}

  /** A copy for trying something out, whose findings go nowhere. */
  withoutReports(filledByServer = this.filledByServer, changesObject = this.changesObject): PlanContext {
    const input = {...this.input, report: SILENT_REPORT, subject: undefined};
    return new PlanContext(input, this.priorModel, changesObject, filledByServer);
  }

  /** Whether an apply has recorded what the configuration set. */
  get hasRecord(): boolean {
    return this.input.privateState.configured !== undefined;
  }

  wasConfigured({apiPath}: PlanPosition): boolean {
    return lists(this.input.privateState.configured, apiPath);
  }

  wasEdited({apiPath}: PlanPosition): boolean {
    for (const path in this.input.privateState.edited) if (isAtOrBelow(path, formatApiPath(apiPath))) return true;
    return false;
  }

  isForeign({apiPath}: Pick<PlanPosition, 'apiPath'>): boolean {
    return lists(this.input.privateState.foreign, apiPath);
  }

  /** Whether what state holds here should go, now that the configuration is silent about it. */
  isUnwanted(position: PlanPosition): boolean {
    return this.wasConfigured(position) || this.wasEdited(position);
  }

  isRefilled({refilledWhen}: ShapeMember): boolean {
    const {prior, config} = this.input;
    return prior !== null && refilledWhen?.(prior, config) === true;
  }

  configures({nextApiPath}: PlanPosition): void {
    this.configuring.push(nextApiPath);
  }

  takesOver(position: PlanPosition): void {
    if (this.isForeign(position)) this.configures(position);
  }

  keepsUnconfigured({path, immutable}: PlanPosition): void {
    if (!this.hasRecord && !immutable) this.unconfigured.push(path);
  }
}
