// Two partial resources on one object, which another manager made, or a manifest with their default field manager.
import {noteNames, withoutNotes} from '../../../provider/engine/patch/earlier/notes.ts';
import {mergePatch} from '../../../provider/objects/merge-patch.ts';
import type {KubeObject} from '../../../provider/objects/object.ts';
import {dig, objectOf, sameJson, type Json, type JsonObject} from '../../../provider/support/json.ts';
import {blockFromJson} from '../../../provider/terraform/schema.ts';
import {CheckedResource} from '../checked-resource.ts';
import {quoted, type Fault} from '../finding.ts';
import {manifestForm} from '../forms.ts';
import {differences, pathText, withValue} from '../json-paths.ts';
import {content} from '../objects.ts';
import {OTHER_MANAGER} from '../other-managers.ts';
import {Placeholders} from '../placeholders.ts';
import type {Random} from '../random.ts';
import {objectPath, type Server} from '../server.ts';
import type {SteppedSubject, Stepper} from '../stepper.ts';
import type {Step} from '../steps.ts';
import {firstStep, KEYS, nextStep} from './draw.ts';
import {Expectation} from './expectation.ts';
import {TARGETS, type Entries, type Target} from './targets.ts';

const OWNERS_ENTRIES = {a1: 'theirs', b1: 'theirs', kept: 'theirs'};
const entriesIn = (values: Json | undefined) => objectOf(dig(values, 'entries')) as Entries;

class PartialResources implements Stepper {
  readonly faults: Fault[] = [];
  readonly base = {};
  readonly last = Object.keys(KEYS).map((name): Step => ({sort: 'drop', edits: [{path: [name]}]}));
  private readonly metadata: JsonObject;
  private readonly path: string;
  private readonly expectation: Expectation;
  private readonly manifest: CheckedResource;
  private readonly partials: Map<string, CheckedResource>;
  private values: JsonObject = {};
  /** Each resource's values at its last apply that succeeded. */
  private readonly applied: JsonObject = {};

  constructor(
    private readonly server: Server,
    private readonly target: Target,
  ) {
    this.metadata = {name: new Placeholders(0).name, ...(target.api.namespaced && {namespace: 'shop'})};
    this.path = objectPath(target.api, {metadata: this.metadata});
    this.expectation = new Expectation(target.isAtomic);
    this.manifest = new CheckedResource(server, 'kubernetes_manifest', 'manifest', this.faults);
    this.partials = new Map(
      Object.keys(KEYS).map((name) => [name, new CheckedResource(server, target.type, 'partial', this.faults)]),
    );
  }

  first = (random: Random) => firstStep(random, this.target);
  next = (random: Random, values: JsonObject) => nextStep(random, this.target, values);

  async take(step: Step, values: JsonObject): Promise<string[] | undefined> {
    const isCreate = step.sort === 'create';
    const [, key = '', value] = /(\w+)=(.*)/.exec(step.write ?? '') ?? [];
    const isEmpty = (name: string) => values[name] && !Object.keys(entriesIn(values[name])).length;
    if (this.target.needsEntry && Object.keys(KEYS).some(isEmpty)) return;
    if (!isCreate && Boolean(values.manifest) !== Boolean(this.values.manifest)) return;
    if (value === undefined ? !isCreate && sameJson(values, this.values) : this.expectation.entries[key] === value)
      return;

    const outcomes: string[] = [];
    if (isCreate) await this.makeObject(values.manifest);
    if (value !== undefined) await this.writeAsOther(key, value);
    if (!sameJson(values.manifest, this.applied.manifest)) {
      await this.applyManifest(values.manifest);
      await this.checkEntries(this.manifest);
      outcomes.push('beside an updated manifest');
    }
    for (const [name, resource] of this.partials) {
      if (this.faults.length || !(values[name] ?? resource.stored)) continue;
      const rest = await this.rest();
      outcomes.push(...(await this.converge(name, resource, values[name], step.mishap)));
      await this.checkEntries(resource);
      const [changed] = differences(rest, await this.rest());
      if (changed) resource.fault('loss', 'something else in the object changed', pathText(changed));
    }
    const [note] = [...this.partials.values()].some(({stored}) => stored) ? [] : noteNames(await this.stored());
    if (note) this.partials.get('a')?.fault('fresh', 'a note is left behind', note);
    if (values.manifest && !this.faults.length) {
      const {terraform, config} = await this.startManifest(values.manifest);
      await this.manifest.checkNextPlan(terraform, config);
    }
    this.values = values;
    return outcomes.map((outcome) => `partial ${outcome}`);
  }

  close(): Promise<void> {
    return this.server.remove(this.path);
  }

  private objectWith(entries: Json | undefined): JsonObject {
    const {api, object, path, spell} = this.target;
    const bare = {apiVersion: api.apiVersion, kind: api.kind, ...object, metadata: this.metadata};
    return withValue(bare, path, entries ? spell(entries as Entries) : undefined);
  }

  private stored = () => this.server.api.get<KubeObject>(this.path);
  private live = async () => withoutNotes(await this.stored());
  private rest = async () => withValue(content(await this.live(), {}), this.target.path, undefined);

  private async makeObject(manifest: Json | undefined): Promise<void> {
    if (manifest) await this.applyManifest(manifest);
    else
      await this.server.api.create(this.path.replace(/\/[^/]+$/, ''), this.objectWith(OWNERS_ENTRIES), OTHER_MANAGER);
    // Admission taints a new node.
    for (const [key, value] of Object.entries(this.target.read(dig(await this.live(), ...this.target.path))))
      if (!(key in entriesIn(manifest))) this.expectation.writtenByOther(key, value);
  }

  private async writeAsOther(key: string, value: string): Promise<void> {
    const {path, read, spell} = this.target;
    const live = await this.live();
    const changed = withValue(live, path, spell({...read(dig(live, ...path)), [key]: value}));
    await this.server.api.patch(this.path, objectOf(mergePatch(live, changed)), OTHER_MANAGER);
    this.expectation.writtenByOther(
      key,
      value,
      Object.values(this.applied).some((values) => key in entriesIn(values)),
    );
  }

  private async startManifest(values: Json | undefined) {
    const revision = ['metadata', this.target.path[1] === 'labels' ? 'annotations' : 'labels', 'revision'];
    const manifest = withValue(this.objectWith(dig(values, 'entries')), revision, dig(values, 'revision'));
    const terraform = await this.manifest.start();
    return {terraform, config: manifestForm(this.target.api, () => manifest).config({}, terraform.block)};
  }

  private async applyManifest(values: Json | undefined): Promise<void> {
    const {manifest} = this;
    const {terraform, config} = await this.startManifest(values);
    const planned = await terraform.plan(manifest.stored, config);
    if (planned.action === 'replace') return manifest.fault('replace', 'plans replace, not in place');
    const {error} = await manifest.apply(terraform, planned, config);
    if (error) manifest.fault('plan', 'the apply of a valid change fails', error);
    this.expectation.applied(entriesIn(this.applied.manifest), entriesIn(values));
    this.applied.manifest = values;
  }

  private async converge(
    name: string,
    resource: CheckedResource,
    values: Json | undefined,
    mishap?: Step['mishap'],
  ): Promise<string[]> {
    const earlier = this.applied[name];
    const [before, after] = [entriesIn(earlier), entriesIn(values)];
    if (!values) {
      await resource.destroy();
      this.applied[name] = undefined;
      return ['destroyed', ...this.expectation.applied(before, after)];
    }
    const {force, field_manager} = objectOf(values);
    const saved = resource.stored;
    const terraform = await resource.start();
    const json = {...this.target.arguments(after), metadata: [this.metadata], force, field_manager};
    const config = blockFromJson(json, terraform.block);
    if (mishap === 'tainted' && resource.stored) {
      await resource.destroyTainted(terraform, config);
      this.applied[name] = undefined;
      return ['tainted', ...this.expectation.applied(before, {}), ...(await this.converge(name, resource, values))];
    }
    const planned = await terraform.plan(resource.stored, config);
    if (planned.action === 'replace') resource.fault('replace', 'plans replace, not in place');
    const {error} = await resource.apply(terraform, planned, config);
    if (!force && this.expectation.conflicts(before, after)) {
      if (!error?.includes('conflict')) resource.fault('loss', "another manager's value is no conflict", error);
      return ['conflict'];
    }
    if (error) resource.fault('plan', 'the apply of a valid change fails', error);
    else await resource.checkNextPlan(terraform, config);
    this.applied[name] = values;
    const isHandedOver = earlier && dig(earlier, 'field_manager') !== field_manager;
    const outcomes = [isHandedOver ? 'changed manager' : 'applied', ...this.expectation.applied(before, after)];
    if (mishap !== 'unsaved') return outcomes;
    resource.stored = saved;
    return ['unsaved', ...outcomes, ...(await this.converge(name, resource, values))];
  }

  private async checkEntries(resource: CheckedResource): Promise<void> {
    if (this.faults.length) return;
    const [actual, {entries}] = [this.target.read(dig(await this.live(), ...this.target.path)), this.expectation];
    const [[key] = []] = differences(actual, entries);
    if (key === undefined) return;
    const what = !(key in actual) ? 'is gone' : key in entries ? 'has the wrong value' : 'is left behind';
    resource.fault(
      'fresh',
      `an entry ${what}`,
      `${key} is ${quoted(actual[key])}, not ${quoted(entries[key])}`,
      'entry',
    );
  }
}

const OUTCOMES = [
  'applied',
  'conflict',
  'took over',
  'put back',
  'left theirs',
  'changed manager',
  'beside an updated manifest',
  'destroyed',
  'tainted',
];

export const partialResources = TARGETS.map((target): SteppedSubject => ({
  name: target.name,
  weight: 1,
  outcomes: OUTCOMES.map((outcome) => `partial ${outcome}`),
  stepper: (server) => new PartialResources(server, target),
}));
