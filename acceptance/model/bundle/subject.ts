// A bundle of a few objects that come, change and go. A dry run of each says what it should be.
import {randomBytes} from 'node:crypto';
import {decodeRecord} from '../../../provider/engine/bundle/record.ts';
import {mergePatch} from '../../../provider/objects/merge-patch.ts';
import {dig, objectOf, sameJson, UNKNOWN, type JsonObject} from '../../../provider/support/json.ts';
import {toDynamic} from '../../../provider/terraform/dynamic.ts';
import {blockFromJson, type Block} from '../../../provider/terraform/schema.ts';
import type {State} from '../../../provider/terraform/value.ts';
import {CheckedResource} from '../checked-resource.ts';
import {differenceText, type Fault} from '../finding.ts';
import {differences, fieldText, withValue, type JsonPath} from '../json-paths.ts';
import {uidOf} from '../objects.ts';
import type {Random} from '../random.ts';
import {objectPath, type Server} from '../server.ts';
import type {SteppedSubject, Stepper} from '../stepper.ts';
import type {Step} from '../steps.ts';
import {Terraform} from '../terraform.ts';
import {ADDED, comparable, manifestOf, PARTS, REFUSED, SECRET, SENSITIVE_VALUES, type Part} from './objects.ts';

const TYPE = 'kubernetes_bundle';
const NAMES = Object.keys(PARTS);
const WRITES = ['edits', 'deletes', 'annotates'];
/** Not another manager, but an apply of this bundle whose state is lost. */
const KILLED = 'is a killed apply';

/** The drawn fields that the API does not let change. */
const IMMUTABLE: Record<string, RegExp> = {login: /^type/, web: /^spec\.selector/, migrate: /^spec\.template/};

const partOf = (name: string) => PARTS[name] as Part;

function drawEdit(random: Random, values: JsonObject): Step {
  const name = random.pick(NAMES) ?? '';
  if (!values[name]) return {sort: 'add item', edits: [{path: [name], value: partOf(name).base}]};
  if (random.chance(0.15)) return {sort: 'remove item', edits: [{path: [name]}]};
  const [path = [], choices = []] = random.pick(partOf(name).fields) ?? [];
  return {sort: 'change', edits: [{path: [name, ...path], value: random.pick(choices)}]};
}

class Bundle implements Stepper {
  readonly faults: Fault[] = [];
  readonly base = {};
  readonly last = [];
  private readonly namespace = `bundle-${randomBytes(4).toString('hex')}`;
  private readonly resource: CheckedResource;
  private values: JsonObject = {};
  private readonly annotated = new Set<string>();

  constructor(private readonly server: Server) {
    this.resource = new CheckedResource(server, TYPE, 'bundle', this.faults);
  }

  first = (random: Random): Step => ({
    sort: 'create',
    edits: NAMES.filter((_, i) => !i || random.chance(0.7)).map((name) => ({path: [name], value: partOf(name).base})),
    mishap: random.chance(0.5) ? 'tainted' : undefined,
  });

  next(random: Random, values: JsonObject): Step {
    const step = drawEdit(random, values);
    const [edit] = step.edits;
    if (random.chance(0.08)) return {sort: 'import', edits: []};
    if (random.chance(0.1)) return {sort: 'change', edits: [], mishap: 'tainted'};
    if (random.chance(0.12)) return {...step, write: KILLED};
    if (random.chance(0.35)) return {...step, write: `${random.pick(WRITES)} ${random.pick(NAMES)}`};
    return edit?.value !== undefined && random.chance(0.3) ? {...step, unknown: edit.path} : step;
  }

  async take(step: Step, values: JsonObject): Promise<string[] | undefined> {
    const [write = '', target = ''] = step.write === KILLED ? [] : (step.write?.split(' ') ?? []);
    if (!Object.keys(values).length || (target && !this.values[target])) return undefined;
    if (step.edits.length && !step.write && sameJson(values, this.values)) return undefined;
    const outcomes = write ? [await this.writeAsOther(write, target)] : [];
    if (step.sort === 'import') {
      await this.resource.import(`${this.namespace}/shop`);
      outcomes.push('imported');
    }
    if (step.mishap === 'tainted') {
      const isUnfinished = step.sort === 'create';
      if (isUnfinished) await this.failCreate(values);
      if (!this.faults.length) outcomes.push(...(await this.replaceTainted(values, isUnfinished)));
      this.values = values;
    }
    if (step.write === KILLED) {
      // The step's edit is applied and forgotten, and then undone by an apply of what state still has.
      const {stored} = this.resource;
      await this.converge(values);
      this.resource.stored = stored;
      if (!this.faults.length) await this.converge(this.values, undefined, true);
      outcomes.push('recovered');
    }
    if (!this.faults.length) outcomes.push(...(await this.converge(values, step.unknown, step.sort === 'import')));
    this.values = values;
    return outcomes.map((outcome) => `bundle ${outcome}`);
  }

  async close(): Promise<void> {
    if (this.faults.length) return;
    await this.server.standingIn([this.pathOf('data')], this.resource.destroy());
    const left = await this.liveObjects();
    const name = NAMES.find((it) => left[it] && (it !== 'data' || this.values.data));
    if (name) this.resource.fault('plan', 'a destroy leaves an object', name);
  }

  private pathOf = (name: string) => objectPath(partOf(name).kind, {metadata: {name, namespace: this.namespace}});

  private async liveObjects(): Promise<Record<string, JsonObject | undefined>> {
    return Object.fromEntries(
      await Promise.all(NAMES.map(async (it) => [it, await this.server.find(this.pathOf(it))])),
    );
  }

  private async writeAsOther(write: string, name: string): Promise<string> {
    const path = this.pathOf(name);
    if (write === 'deletes') {
      await this.server.remove(path);
      return 'deleted by hand';
    }
    const live = await this.server.api.get<JsonObject>(path);
    const isEdit = write === 'edits';
    const changed = isEdit ? withValue(live, ...partOf(name).handEdit) : withValue(live, ADDED, 'yes');
    await this.server.api.patch(path, objectOf(mergePatch(live, changed)), isEdit ? 'kubectl-edit' : 'controller');
    if (!isEdit) this.annotated.add(String(uidOf(live)));
    return isEdit ? 'edited by hand' : 'annotated';
  }

  private configOf(values: JsonObject, block: Block, unknown?: JsonPath): State {
    const planned = unknown ? withValue(values, unknown, UNKNOWN) : values;
    const manifests = Object.entries(planned).map(([name, it]) =>
      it === UNKNOWN ? it : manifestOf(name, it, this.namespace),
    );
    const settings = {name: 'shop', namespace: this.namespace, create_namespace: true, wait: false};
    return {
      ...blockFromJson({...settings, sensitive_values: SENSITIVE_VALUES}, block),
      manifests: toDynamic(manifests),
    };
  }

  private async failCreate(values: JsonObject): Promise<void> {
    const {resource} = this;
    const terraform = await resource.start();
    const config = this.configOf({...values, refused: REFUSED}, terraform.block);
    const {error} = await resource.apply(terraform, await terraform.plan(null, config), config);
    if (!error || !resource.stored) resource.fault('plan', 'a create that is refused in part is not tainted', error);
  }

  /** Only the mark in the successor's plan tells the delete to spare the claim, or all that an unfinished create made. */
  private async replaceTainted(values: JsonObject, isUnfinished: boolean): Promise<string[]> {
    const {resource} = this;
    const before = await this.liveObjects();
    const planning = await resource.start();
    const config = this.configOf(values, planning.block);
    const planned = await planning.planTainted(config);
    const applying = resource.apply(await Terraform.start(TYPE, this.server.connection), planned, config);
    const {error} = await this.server.standingIn([this.pathOf('data')], applying);
    if (error) resource.fault('plan', 'the replacement of a tainted bundle fails', error);
    if (this.faults.length) return [];

    const after = await this.liveObjects();
    return NAMES.filter((name) => values[name] && before[name]).map((name) => {
      const [stays, stayed] = [isUnfinished || name === 'data', uidOf(before[name]) === uidOf(after[name])];
      if (stays && !stayed) resource.fault('loss', `a replacement deletes ${name}`);
      if (stayed && !stays) resource.fault('replace', `a replacement keeps ${name}`);
      return isUnfinished ? 'handed over' : stays ? 'spared' : 'made anew';
    });
  }

  private async converge(values: JsonObject, unknown?: JsonPath, isRecovery = false): Promise<string[]> {
    const {resource} = this;
    const before = await this.liveObjects();
    const terraform = await resource.start();
    const prior = resource.stored?.state;
    const config = this.configOf(values, terraform.block);
    const known = await terraform.plan(resource.stored, config);
    const planned = unknown
      ? await terraform.plan(resource.stored, this.configOf(values, terraform.block, unknown))
      : known;
    const {error} = await resource.apply(terraform, planned, config);
    if (error || known.error !== undefined) resource.fault('plan', 'a valid change fails', error ?? known.error);
    if (this.faults.length || known.error !== undefined) return [];

    const after = await this.liveObjects();
    const outcomes: string[] = [];
    for (const name of NAMES) {
      const key = `${partOf(name).kind.kind}/${name}`;
      const isShown = !sameJson(
        dig(prior as JsonObject, 'objects', key),
        dig(known.plan.state as JsonObject, 'objects', key),
      );
      const [was, is] = [before[name], after[name]];
      if (values[name]) outcomes.push(await this.checkObject(name, values, was, is, isShown, isRecovery));
      else if (name === 'data' && uidOf(was) !== uidOf(is)) resource.fault('loss', 'a claim is pruned');
      else if (name !== 'data' && is) resource.fault('fresh', 'an object that left the input stays', name);
      else if (this.values[name]) outcomes.push(is ? 'left behind' : 'pruned');
    }
    this.checkHidden(prior, known.plan.state, resource.stored?.state, isRecovery);
    if (!this.faults.length) await resource.checkNextPlan(terraform, config);
    return outcomes;
  }

  private async checkObject(
    name: string,
    values: JsonObject,
    was: JsonObject | undefined,
    is: JsonObject | undefined,
    isShown: boolean,
    isRecovery: boolean,
  ): Promise<string> {
    const {resource, server} = this;
    const named = withValue(manifestOf(name, values[name], this.namespace), ['metadata', 'name'], 'trial');
    // A Job without any label is given those of its template.
    const trial = withValue(named, ['metadata', 'labels', 'example.com/part-of'], 'trial');
    const answer = await server.tryCreate(partOf(name).kind, trial);
    if (answer.refusal !== undefined) throw new Error(`A drawn object is invalid: ${answer.refusal}`);
    const [fresh = {}, earlier, now = {}] = [answer.object, was, is].map((it) => it && comparable(it));
    const [path] = differences(now, fresh);
    if (path)
      resource.fault('fresh', `${name} differs from a fresh one`, differenceText(path, now, fresh), fieldText(path));

    const changed = differences(earlier, fresh).map(fieldText);
    if (changed.length && !isShown) resource.fault('plan', `a change of ${name} is not in the plan`, changed.join());
    const isEdited = !sameJson(values[name], this.values[name]);
    if (!changed.length && isShown && !isEdited && !isRecovery) resource.fault('plan', `${name} is planned unchanged`);
    if (!was) return 'created';
    const isRefused = changed.some((field) => IMMUTABLE[name]?.test(field));
    if (isRefused !== (uidOf(was) !== uidOf(is)))
      resource.fault('replace', `${name} is ${isRefused ? 'not ' : ''}replaced`, changed.join());
    if (this.annotated.has(String(uidOf(is))) && !dig(is, ...ADDED))
      resource.fault('loss', "a controller's addition is gone", name);
    return isRefused ? 'replaced' : changed.length ? 'updated' : 'unchanged';
  }

  /** An import is not told of the sensitive values, so `objects` loses them only in the next refresh. */
  private checkHidden(prior: State | undefined, planned: State, stored: State | undefined, isRecovery: boolean): void {
    const members = [...decodeRecord(String(stored?.tracking)).record.members];
    const objects = isRecovery ? [] : [prior?.objects, planned.objects, stored?.objects];
    const text = JSON.stringify([planned.changes, objects, members]);
    if (text.includes(SECRET) || text.includes(btoa(SECRET).slice(0, 12)))
      this.resource.fault('loss', 'a secret is shown or stored');
  }
}

const OUTCOMES = ['updated', 'replaced', 'pruned', 'imported', 'recovered', 'edited by hand', 'spared', 'handed over'];

export const bundle: SteppedSubject = {
  name: 'bundle',
  weight: 4,
  outcomes: OUTCOMES.map((it) => `bundle ${it}`),
  stepper: (server) => new Bundle(server),
};
