// Two patches of an object that another manager made. The server says what the object should be, from the fields' values.
import {mergePatch} from '../../../provider/objects/merge-patch.ts';
import {arrayOf, dig, objectOf, sameJson, type Json, type JsonObject} from '../../../provider/support/json.ts';
import {toDynamic, UNKNOWN_DYNAMIC} from '../../../provider/terraform/dynamic.ts';
import {blockFromJson} from '../../../provider/terraform/schema.ts';
import type {State} from '../../../provider/terraform/value.ts';
import {CheckedResource} from '../checked-resource.ts';
import {Definition} from '../custom/definition.ts';
import {differenceText, type Fault} from '../finding.ts';
import {differences, fieldText, withValue} from '../json-paths.ts';
import {content} from '../objects.ts';
import {OTHER_MANAGER} from '../other-managers.ts';
import {Placeholders} from '../placeholders.ts';
import type {Random} from '../random.ts';
import {objectPath, type Server} from '../server.ts';
import {withItemsSorted} from '../stepper-allowances.ts';
import type {SteppedSubject, Stepper} from '../stepper.ts';
import type {Step} from '../steps.ts';
import type {ApiKind} from '../subject.ts';
import {Terraform} from '../terraform.ts';
import {firstStep, MAKES_ANEW, nextStep, PATCHES} from './draw.ts';
import {Expectation} from './expectation.ts';
import {comparable, DEPLOYMENT, WIDGET, type Target} from './targets.ts';

const TYPE = 'kubernetes_patch';
const DEPLOYMENTS = {apiVersion: 'apps/v1', kind: 'Deployment', plural: 'deployments', namespaced: true};
const fieldsIn = (values: Json | undefined) => objectOf(dig(values, 'fields'));

class Patches implements Stepper {
  readonly faults: Fault[] = [];
  readonly base = {};
  readonly last: Step[] = [{sort: 'drop', edits: PATCHES.map((name) => ({path: [name]}))}];
  private readonly metadata = {name: new Placeholders(0).name, namespace: 'shop'};
  private readonly definition?: Definition;
  private readonly api: ApiKind;
  private readonly path: string;
  private readonly resources = new Map<string, CheckedResource>();
  private readonly expectation: Expectation;
  private values: JsonObject = {};

  constructor(
    private readonly server: Server,
    private readonly target: Target,
  ) {
    if (target === WIDGET) this.definition = new Definition(server, `${this.metadata.name}.example.com`);
    this.api = this.definition?.kindIn('v1') ?? DEPLOYMENTS;
    this.path = objectPath(this.api, {metadata: this.metadata});
    this.expectation = new Expectation(target);
  }

  first = (random: Random) => firstStep(random, this.target);
  next = (random: Random, values: JsonObject) => nextStep(random, this.target, values);

  async take(step: Step, values: JsonObject): Promise<string[] | undefined> {
    const [a = [], b = []] = PATCHES.map((name) => Object.keys(fieldsIn(values[name])));
    if (a.some((slot) => b.includes(slot)) || (!step.write && sameJson(values, this.values))) return;

    const outcomes: string[] = [];
    if (step.sort === 'create' || step.write === MAKES_ANEW) await this.makeObject();
    else if (step.write) await this.writeAsOther(step.write);
    if (step.write === MAKES_ANEW) outcomes.push('of an object made anew');
    // A field that moves is given up first, as in a run, where the other patch waits for that.
    const gives = (name: string) =>
      Object.keys(fieldsIn(this.values[name])).some((slot) => !(slot in fieldsIn(values[name])));
    for (const name of PATCHES.toSorted((one, other) => Number(gives(other)) - Number(gives(one))))
      if (!this.faults.length) outcomes.push(...(await this.converge(name, values[name], step)));
    if (!this.faults.length) await this.checkObject(values);
    this.values = values;
    return outcomes.map((outcome) => `patch ${outcome}`);
  }

  async close(): Promise<void> {
    await this.server.remove(this.path);
    await this.definition?.remove();
  }

  private newResource(): CheckedResource {
    return new CheckedResource(this.server, TYPE, 'patch', this.faults);
  }

  private named(object: JsonObject, name = this.metadata.name): JsonObject {
    const {apiVersion, kind} = this.api;
    return {...object, apiVersion, kind, metadata: {...objectOf(object.metadata), ...this.metadata, name}};
  }

  private async makeObject(): Promise<void> {
    await this.definition?.serve(['v1']);
    await this.server.remove(this.path);
    await this.server.api.create(this.path.replace(/\/[^/]+$/, ''), this.named(this.target.object), OTHER_MANAGER);
    this.expectation.madeAnew();
  }

  private async writeAsOther(write: string): Promise<void> {
    const [, name = '', index] = /(\w+)=(\d+)/.exec(write) ?? [];
    const [slot, live] = [this.target.slots[name], await this.server.api.get<JsonObject>(this.path)];
    const value = slot?.values[Number(index)];
    if (!slot || sameJson(slot.read(live), value)) return;
    await this.server.api.patch(this.path, mergePatch(live, slot.write(live, value)), OTHER_MANAGER);
    this.expectation.writtenByOther(name, value);
  }

  private async converge(name: string, values: Json | undefined, step: Step): Promise<string[]> {
    const [resource = this.newResource(), earlier] = [this.resources.get(name), this.values[name]];
    if (!values) {
      await resource.destroy();
      return earlier ? ['destroyed', ...this.expectation.applied(name, {}, dig(earlier, 'restore') !== false)] : [];
    }
    const saved = resource.stored;
    const terraform = await resource.start();
    const config = this.configOf(values, terraform);
    const isReplaced = resource.stored && dig(values, 'generation') !== dig(earlier, 'generation');
    const next = isReplaced ? this.newResource() : resource;
    const planned = await terraform.plan(
      next.stored,
      step.unknown?.[0] === name ? {...config, patch: UNKNOWN_DYNAMIC} : config,
    );
    if (planned.action === 'replace') next.fault('replace', 'plans replace, not in place');

    const applying = await this.run();
    let {error} = await next.apply(applying, planned, config);
    // As under create_before_destroy.
    if (isReplaced && resource.stored) error ??= await applying.destroy(resource.stored);
    this.resources.set(name, next);
    if (error) next.fault('plan', 'the apply of a valid change fails', error);
    else await next.checkNextPlan(await this.run(), config);
    const outcomes = this.expectation.applied(name, fieldsIn(values), dig(values, 'restore') !== false);
    if (step.mishap !== 'unsaved' || step.edits[0]?.path[0] !== name)
      return [isReplaced ? 'replaced' : planned.action, ...outcomes];
    next.stored = saved;
    // Terraform knows nothing of a create that was not saved, so only the same one can follow.
    return ['unsaved', ...outcomes, ...(saved ? [] : await this.converge(name, values, {...step, mishap: undefined}))];
  }

  /** Terraform starts the provider anew for each plan and each apply. */
  private run = () => Terraform.start(TYPE, this.server.connection);

  private configOf(values: Json, {block}: Terraform): State {
    const patch = Object.entries(fieldsIn(values)).reduce(
      (sofar, [slot, value = null]) => this.target.slots[slot]?.patch(sofar, value) ?? sofar,
      {} as JsonObject,
    );
    const {apiVersion, kind} = this.api;
    const json = {api_version: apiVersion, kind, metadata: [this.metadata], restore: dig(values, 'restore')};
    return {...blockFromJson(json, block), patch: toDynamic(patch)};
  }

  private async checkObject(values: JsonObject): Promise<void> {
    const checked = this.newResource();
    const live = await this.server.api.get<JsonObject>(this.path);
    const fresh = await this.server.tryCreate(this.api, this.named(this.expectation.object, 'fresh'));
    if (fresh.refusal !== undefined) throw new Error(fresh.refusal);
    const isUnpatched = PATCHES.every((name) => !values[name]);
    const [actual, expected] = [live, this.named(fresh.object)]
      .map((object) =>
        comparable(
          withValue(
            content(object, {}),
            ['metadata', 'annotations'],
            isUnpatched ? dig(object, 'metadata', 'annotations') : undefined,
          ),
          !isUnpatched || !this.expectation.isAsMade,
        ),
      )
      .map((object) => (this.expectation.isInOrder ? object : withItemsSorted(object)));
    const [path] = differences(actual, expected);
    if (path) {
      const detail = differenceText(path, actual, expected);
      checked.fault('fresh', 'the object is not as the patches say', detail, fieldText(path));
    }
    const managers = arrayOf(dig(live, 'metadata', 'managedFields')).map((entry) => String(dig(entry, 'manager')));
    if (isUnpatched && managers.some((manager) => manager !== OTHER_MANAGER))
      checked.fault('fresh', "a patch's manager is left behind", String(managers));
  }
}

const OUTCOMES = [
  'create',
  'update',
  'replaced',
  'unsaved',
  'destroyed',
  'put back',
  'left theirs',
  'left ours',
  'of an object made anew',
];

export const patches = [DEPLOYMENT, WIDGET].map((target): SteppedSubject => ({
  name: target.name,
  weight: 2,
  outcomes: OUTCOMES.map((outcome) => `patch ${outcome}`),
  stepper: (server) => new Patches(server, target),
}));
