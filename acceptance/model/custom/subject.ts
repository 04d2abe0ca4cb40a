// A custom object as a manifest, under a CRD of its own. The server judges each step by dry runs.
import {mergePatch} from '../../../provider/objects/merge-patch.ts';
import {arrayOf, dig, objectOf, sameJson, type JsonObject} from '../../../provider/support/json.ts';
import {blockFromJson} from '../../../provider/terraform/schema.ts';
import {CheckedResource} from '../checked-resource.ts';
import {differenceText, type Fault} from '../finding.ts';
import {manifestForm} from '../forms.ts';
import {differences, fieldText, withValue, type JsonPath} from '../json-paths.ts';
import {content, uidOf} from '../objects.ts';
import {OTHER_MANAGER} from '../other-managers.ts';
import {Placeholders} from '../placeholders.ts';
import {objectPath, type Server} from '../server.ts';
import {afterRespelling, staysTracked} from '../stepper-allowances.ts';
import type {SteppedSubject, Stepper} from '../stepper.ts';
import type {Step} from '../steps.ts';
import {Definition} from './definition.ts';
import {firstStep, nextStep} from './draw.ts';
import {ADDITIONS, hasAddition, INTERVAL, respelled, RESPELLS, withAddition} from './other-manager.ts';

const IDENTITY = {name: 'widget', namespace: 'shop'};
const named = (object: JsonObject, name: string) => withValue(object, ['metadata', 'name'], name);

class CustomObject implements Stepper {
  readonly faults: Fault[] = [];
  readonly base = {version: 'v1', served: ['v1'], spec: {}};
  readonly last = [];
  readonly first = firstStep;
  readonly next = nextStep;
  private readonly definition: Definition;
  private readonly resource: CheckedResource;
  private values: JsonObject = this.base;
  private additions: string[] = [];
  /** The configured interval, while the object has it in the operator's spelling. */
  private respelledFrom?: string;

  constructor(private readonly server: Server) {
    this.definition = new Definition(server, `${new Placeholders(0).name}.example.com`);
    this.resource = new CheckedResource(server, 'kubernetes_manifest', 'manifest', this.faults);
  }

  async take(step: Step, values: JsonObject): Promise<string[] | undefined> {
    const {definition, resource} = this;
    const served = arrayOf(values.served).map(String);
    const isIdle = step.sort !== 'create' && step.edits.length > 0 && sameJson(values, this.values);
    if (isIdle || !served.includes(String(values.version)) || (step.write && !this.canWrite(step.write))) return;

    if (!definition.served.length) await definition.serve(served);
    if (await this.isInvalid(values)) return;

    const outcomes = [];
    if (step.write && !(await this.writeAsOther(step.write))) return;
    if (step.write) outcomes.push(step.write === RESPELLS ? 'respelled' : 'added to');
    if (step.sort === 'import') {
      await resource.import(this.formOf(values).importId(IDENTITY.name, IDENTITY.namespace));
      outcomes.push('imported');
    }
    if (resource.stored && !served.includes(String(this.values.version))) outcomes.push('lost its version');
    else if (resource.stored && values.version !== this.values.version) outcomes.push('moved');
    await definition.serve(served);
    outcomes.push(await this.converge(step, values));
    this.values = values;
    return outcomes.map((outcome) => `custom ${outcome}`);
  }

  async close(): Promise<void> {
    if (this.resource.stored && !this.faults.length) {
      await this.resource.destroy();
      if (await this.server.find(this.pathOf(this.values))) this.resource.fault('plan', 'a destroy leaves the object');
    }
    await this.definition.remove();
  }

  private kindOf = ({version}: JsonObject) => this.definition.kindIn(String(version));
  private pathOf = (values: JsonObject) => objectPath(this.kindOf(values), {metadata: IDENTITY});
  private formOf = (values: JsonObject) => manifestForm(this.kindOf(values), this.manifestOf);

  private manifestOf = (values: JsonObject): JsonObject => {
    const {apiVersion, kind} = this.kindOf(values);
    return {apiVersion, kind, metadata: {...IDENTITY, ...objectOf(values.metadata)}, spec: values.spec};
  };

  /** All versions have one schema, so any that is served can tell. */
  private async isInvalid(values: JsonObject): Promise<boolean> {
    const trial = {...values, version: this.definition.served[0]};
    const answer = await this.server.tryCreate(this.kindOf(trial), named(this.manifestOf(trial), 'trial'));
    return answer.refusal !== undefined;
  }

  /** What a create gives, with what is the operator's. */
  private async expected(values: JsonObject): Promise<JsonObject> {
    let wanted = named(this.manifestOf(values), 'trial');
    for (const [name, addition] of Object.entries(ADDITIONS))
      if (this.additions.includes(name)) wanted = withAddition(wanted, addition);
    if (this.respelledFrom) wanted = withValue(wanted, INTERVAL, respelled(this.respelledFrom));
    const answer = await this.server.tryCreate(this.kindOf(values), wanted);
    if (answer.refusal !== undefined) throw new Error(`The operator's writes are invalid: ${answer.refusal}`);
    return content(named(answer.object, IDENTITY.name), {});
  }

  private canWrite(write: string): boolean {
    if (write !== RESPELLS) return !this.additions.includes(write);
    return !this.respelledFrom && dig(this.values, ...INTERVAL) !== undefined;
  }

  /** False if the write was left out. */
  private async writeAsOther(write: string): Promise<boolean> {
    const [path, addition] = [this.pathOf(this.values), ADDITIONS[write]];
    const live = await this.server.api.get<JsonObject>(path);
    const interval = String(dig(this.values, ...INTERVAL));
    const changed = addition ? withAddition(live, addition) : withValue(live, INTERVAL, respelled(interval));
    if (addition?.item !== undefined && !staysTracked(live, this.definition.served)) return false;
    await this.server.api.patch(path, objectOf(mergePatch(live, changed)), OTHER_MANAGER);
    if (addition) this.additions.push(write);
    else this.respelledFrom = interval;
    return true;
  }

  private async converge(step: Step, values: JsonObject): Promise<string> {
    const {server, resource} = this;
    const path = this.pathOf(values);
    const before = await server.find(path);
    const {needsForce, mayStay} = afterRespelling(this.respelledFrom, dig(values, ...INTERVAL));
    if (needsForce) this.respelledFrom = undefined;
    const refusal = before && (await server.tryUpdate(path, await this.expected(values), before)).refusal;

    const terraform = await resource.start();
    const {field_manager} = blockFromJson(
      {field_manager: needsForce ? [{force_conflicts: true}] : []},
      terraform.block,
    );
    const configWith = (unknown?: JsonPath) => ({
      ...this.formOf(values).config(values, terraform.block, unknown),
      field_manager: field_manager ?? [],
    });
    const config = configWith();
    const known = await terraform.plan(resource.stored, config);
    if (known.error !== undefined) resource.fault('plan', 'the plan of a valid change fails', known.error);
    else if (Boolean(refusal) !== (known.action === 'replace'))
      resource.fault('replace', `plans ${known.action}, not ${refusal ? 'replace' : 'in place'}`, refusal);
    else if (step.write && !step.edits.length && known.action === 'update' && !this.wasForced())
      resource.fault('plan', "another manager's write is planned away");
    const planned = step.unknown ? await terraform.plan(resource.stored, configWith(step.unknown)) : known;
    if (step.unknown && planned.action === 'replace') resource.fault('loss', 'an unknown replaces a custom object');
    if (this.faults.length) return 'failed';

    let applied = await resource.apply(terraform, planned, config);
    if (applied.stopped && step.unknown) applied = await resource.apply(terraform, known, config);
    const live = await server.find(path);
    if (applied.error || !live) resource.fault('plan', 'the apply of a valid change fails', applied.error);
    else if (before && !refusal && uidOf(live) !== uidOf(before))
      resource.fault('replace', 'an update re-created the object');
    if (!live || this.faults.length) return 'failed';

    if (refusal) this.additions = [];
    if (refusal || (mayStay && dig(live, ...INTERVAL) === undefined)) this.respelledFrom = undefined;
    this.checkObject(live, await this.expected(values));
    if (!this.faults.length) await resource.checkNextPlan(terraform, config);
    return {none: 'unchanged', create: 'created', update: 'updated', replace: 'replaced', refused: ''}[known.action];
  }

  /** Dropping `force_conflicts` again is an update of its own. */
  private wasForced(): boolean {
    const blocks = this.resource.stored?.state.field_manager;
    return Array.isArray(blocks) && blocks.length > 0;
  }

  /** A fresh object has no null, so one that is left shows as a difference. */
  private checkObject(live: JsonObject, expected: JsonObject): void {
    let actual = content(live, {});
    for (const [name, addition] of Object.entries(ADDITIONS)) {
      if (hasAddition(actual, addition)) actual = withAddition(actual, addition);
      else if (this.additions.includes(name))
        return this.resource.fault('loss', "another manager's addition is gone", name, fieldText(addition.path));
    }
    const [path] = differences(actual, expected);
    if (!path) return;
    const detail = differenceText(path, actual, expected);
    this.resource.fault('fresh', 'the object differs from a fresh one', detail, fieldText(path));
  }
}

export const customObject: SteppedSubject = {
  name: 'custom_object',
  weight: 4,
  outcomes: ['updated', 'replaced', 'imported', 'added to', 'respelled', 'moved', 'lost its version'].map(
    (outcome) => `custom ${outcome}`,
  ),
  stepper: (server) => new CustomObject(server),
};
