// One resource in one form: its state, its object, and the checks that follow each step.
import {dig, objectOf, type Json, type JsonObject} from '../../provider/support/json.ts';
import {hasUnknown, type State} from '../../provider/terraform/value.ts';
import {
  contestsCount,
  holdsData,
  inOrderOf,
  isImplicit,
  isNotCopied,
  isSecondController,
  isSharedList,
  isUnplannable,
  isWrittenOnlyBy,
  keptPaths,
  mayLinger,
  restatesFilled,
  tracksManagers,
  type Decision,
  type Written,
} from './allowances.ts';
import {CheckedResource} from './checked-resource.ts';
import {differenceText, quoted, type Fault} from './finding.ts';
import {differences, fieldText, type JsonPath} from './json-paths.ts';
import {content, uidOf} from './objects.ts';
import {copying, type Oracle, type Verdict} from './oracle.ts';
import {OTHER_MANAGER, WRITES} from './other-managers.ts';
import {NAME, Placeholders} from './placeholders.ts';
import {isHangUp, objectPath, type Server} from './server.ts';
import type {Step} from './steps.ts';
import type {Form, Subject} from './subject.ts';
import {Terraform, type Applied, type Planned} from './terraform.ts';

export interface Result {
  outcome:
    'created' | 'unchanged' | 'updated' | 'replaced' | 'refused' | 'stopped' | 'failed' | 'lingered' | 'unjudged';
  /** With all values known, and with the step's unknown. */
  decisions: Decision[];
  verdict?: Verdict;
  /** The object no longer follows from the values, so the sequence ends. */
  isLast?: boolean;
}

const OUTCOMES = {
  none: 'unchanged',
  create: 'created',
  update: 'updated',
  replace: 'replaced',
  refused: 'refused',
} as const;

const decisionOf = ({action}: Planned): Decision =>
  action === 'replace' || action === 'refused' ? action : 'in place';

export class Instance {
  readonly faults: Fault[] = [];
  live?: JsonObject;
  private readonly names: Placeholders;
  private readonly paths = new Set<string>();
  private readonly resource: CheckedResource;
  private values: JsonObject = {};
  /** The names of other managers' additions to the present object. */
  private additions: string[] = [];
  /** No apply has followed the import yet. */
  private imported = false;
  /** A provider reads a large schema for its first write, so the writes share one. Each step plans with a new one. */
  private writer?: Promise<Terraform>;

  constructor(
    private readonly server: Server,
    private readonly oracle: Oracle,
    private readonly subject: Subject,
    readonly form: Form,
    slot: number,
  ) {
    this.names = new Placeholders(slot);
    const plain = (detail: string) => detail.replaceAll(this.names.name, NAME);
    this.resource = new CheckedResource(server, form.type, form.name, this.faults, plain);
  }

  /** Brings the object to `values`, of which a create would give `fresh`. */
  async take(step: Step, values: JsonObject, fresh: JsonObject): Promise<Result> {
    const terraform = await this.start();
    if (!this.resource.stored) await this.makeExisting(values);
    if (step.write) await this.writeAsOther(step.write);
    if (step.sort === 'import') {
      if (isWrittenOnlyBy(OTHER_MANAGER, this.live ?? {})) return {outcome: 'unjudged', decisions: [], isLast: true};
      await this.import();
    }
    if (step.write || this.imported) await this.resource.refresh(terraform);
    if (this.faults.length) return {outcome: 'failed', decisions: []};

    const before = this.live;
    const config = this.config(terraform, values);
    const known = await terraform.plan(this.resource.stored, config);
    if (step.write && WRITES[step.write]?.isLast) {
      if (known.action === 'replace') this.fault('loss', "another manager's write plans a replacement");
      return {outcome: OUTCOMES[known.action], decisions: [], isLast: true};
    }

    const lingers = this.lingers(terraform, step);
    const [written, earlier] = [this.subject.written(values), this.subject.written(this.values)];
    let verdict: Verdict | undefined;
    try {
      const wanted = this.withAdditions(fresh, written);
      verdict = before && (await this.oracle.verdict(before, this.names, wanted, {written, earlier}));
    } catch (error) {
      if (!isHangUp(error)) throw error;
      return {outcome: 'unjudged', decisions: [], isLast: true};
    }
    if (verdict && lingers) verdict.right.push('in place');
    if (verdict) await this.checkDecision(known, config, verdict);
    const result = {decisions: lingers ? [] : [decisionOf(known)], verdict};
    if (this.faults.length) return {...result, outcome: 'failed'};
    if (verdict && known.action === 'refused') return {...result, outcome: 'refused'};
    // Nothing was edited, so there is nothing to write.
    if (step.write && known.action !== 'none' && WRITES[step.write]?.isAddition)
      this.fault('plan', "another manager's addition is planned away");

    const open = this.config(terraform, values, step.unknown);
    // A manifest leaves a zero out, and then has nothing to be unknown.
    const planned = hasUnknown(open) ? await terraform.plan(this.resource.stored, open) : known;
    if (hasUnknown(open)) {
      if (!lingers) result.decisions.push(decisionOf(planned));
      if (planned.action === 'replace' && holdsData(this.subject))
        this.fault('loss', 'an unknown replaces what holds data');
    }
    let applied = await this.apply(planned, config, values);
    const stopped = applied.stopped;
    if (stopped) {
      if (uidOf(this.live) !== uidOf(before)) this.fault('loss', 'a stopped apply lost the object');
      const isScalar = step.unknown && typeof dig(values, ...step.unknown) !== 'object';
      if (!step.unknown) this.fault('plan', 'the final plan is a replacement, and the first was not');
      else if (isScalar && !holdsData(this.subject) && known.action === 'replace')
        this.fault('declared', 'an unknown in an immutable field is planned in place, so the apply stops');
      applied = await this.apply(known, config, values);
    }
    const action = stopped ? known.action : planned.action;

    if (applied.error) {
      const [count, earlierCount] = [written, earlier].map((object) => dig(object, 'spec', 'replicas'));
      if (count !== earlierCount && contestsCount(OTHER_MANAGER, applied.error))
        return {...result, outcome: 'failed', isLast: true};
      if (lingers && isSecondController(applied.error)) return {...result, outcome: 'lingered', isLast: true};
      if (before && !this.live) this.fault('loss', 'a failed apply lost the object', applied.error);
      else if (!verdict?.right.includes('refused'))
        this.fault('plan', 'the apply of a valid change fails', applied.error);
      return {...result, outcome: 'failed'};
    }
    this.resource.checkMismatches('the final plan differs from the first', applied.replanned);
    this.resource.checkMismatches(
      'the apply differs from its plan',
      applied.unplanned?.filter((found) => !terraform.legacy || !isUnplannable(found)),
    );
    if (this.faults.length) return {...result, outcome: 'failed'};

    if (action === 'replace') this.additions = [];
    // Only what the server refuses in place can be a reason to re-create an object during an update.
    else if (before && uidOf(this.live) !== uidOf(before) && !verdict?.refusal)
      this.fault('replace', 'an update re-created the object');
    // An unknown that resolves to no change leaves nothing to apply.
    if (applied.unplanned) this.imported = false;
    this.values = values;
    if (!this.checkObject(fresh, {written, earlier}, action === 'replace' ? undefined : before, lingers))
      return {...result, outcome: 'lingered', isLast: true};
    await this.resource.checkNextPlan(terraform, config);
    return {...result, outcome: stopped ? 'stopped' : OUTCOMES[action]};
  }

  /** Applies values that would not do for a new object either. The old one must stand. */
  async attempt(step: Step, values: JsonObject, invalid: string): Promise<Result> {
    const terraform = await this.start();
    const before = this.live;
    const config = this.config(terraform, values);
    const planned = await terraform.plan(this.resource.stored, config);
    const lingered = planned.action === 'none' && this.lingers(terraform, step);
    const {error} = await this.apply(planned, config, values);
    const successor = this.live && uidOf(this.live) !== uidOf(before);
    if (!this.live || (successor && planned.action === 'replace'))
      this.fault(
        'loss',
        `the object is deleted for a successor that ${error ? 'is refused' : 'lacks the change'}`,
        invalid,
      );
    if (error?.startsWith('Unexpected error')) this.fault('plan', 'the provider crashes', error);
    const [written, earlier] = [this.subject.written(values), this.subject.written(this.values)];
    const restated = !terraform.legacy && !error && restatesFilled(before ?? {}, {written, earlier});
    // A typed resource has rules for its values, which a manifest leaves to the server.
    const decisions =
      lingered || restated || (planned.action === 'refused' && planned.inValidation) ? [] : [decisionOf(planned)];
    const outcome = error && planned.action !== 'refused' ? 'failed' : OUTCOMES[planned.action];
    return {outcome, decisions, isLast: !error && planned.action !== 'none'};
  }

  /** Which writes of other managers are possible now. */
  writes(): string[] {
    const {live = {}} = this;
    if (!tracksManagers(live)) return [];
    const written = this.subject.written(this.values);
    return Object.keys(WRITES).filter((name) => !this.additions.includes(name) && WRITES[name]?.applies(live, written));
  }

  async destroy(): Promise<void> {
    if (this.resource.stored && this.live && !this.faults.length) {
      const path = objectPath(this.subject.api, this.live);
      const error = await this.server.standingIn(
        [path],
        (await (this.writer ??= this.start())).destroy(this.resource.stored),
      );
      if (error || (await this.server.find(path))) this.fault('plan', 'a destroy leaves the object', error);
      else this.paths.delete(path);
    }
    for (const path of this.paths) await this.server.remove(path);
  }

  private start(): Promise<Terraform> {
    return Terraform.start(this.form.type, this.server.connection);
  }

  private lingers({legacy}: Terraform, {edits}: Step): boolean {
    return this.imported && legacy && mayLinger(this.subject, this.values, edits);
  }

  private config({block}: Terraform, values: JsonObject, unknown?: JsonPath): State {
    return this.form.config(this.names.fill(values), block, unknown);
  }

  private pathOf(values: JsonObject): string {
    return objectPath(this.subject.api, this.names.fill(this.subject.written(values)));
  }

  private fault(check: Fault['check'], summary: string, detail?: string, field?: JsonPath): void {
    this.resource.fault(check, summary, detail, field && fieldText(field));
  }

  /** Stands in for the controller that makes a namespace's default account. */
  private async makeExisting(values: JsonObject): Promise<void> {
    if (!this.subject.existing) return;
    const {name, namespace} = objectOf(this.names.fill(this.subject.written(values)).metadata);
    await this.server.api.create('/api/v1/namespaces', {metadata: {name: namespace}});
    await this.server.api.create(this.pathOf(values).replace(/\/[^/]+$/, ''), {metadata: {name}});
    this.paths.add(`/api/v1/namespaces/${namespace}`);
  }

  private async writeAsOther(name: string): Promise<void> {
    const [write, path] = [WRITES[name], this.pathOf(this.values)];
    if (!write || !this.live) throw new Error(`No manager ${name} here.`);
    const {live} = this;
    const changed = write.change(live);
    const paths = differences(live, changed).map((at) => (at.includes('finalizers') ? at.slice(0, 2) : at));
    this.live = await this.server.api.patch<JsonObject>(path, copying(paths, changed, {}), OTHER_MANAGER);
    if (write.status)
      this.live = await this.server.api.patch(`${path}/status`, {status: write.status(this.live)}, OTHER_MANAGER);
    if (write.isAddition) this.additions.push(name);
  }

  private withAdditions(object: JsonObject, written: JsonObject): JsonObject {
    return content(
      this.additions.reduce((result, name) => WRITES[name]?.change(result) ?? result, object),
      written,
    );
  }

  private async import(): Promise<void> {
    const {name, namespace} = objectOf(this.live?.metadata) as Record<string, string>;
    await this.resource.import(this.form.importId(name ?? '', namespace));
    this.imported = true;
  }

  /** After an error, `live` is the old object if that still exists. */
  private async apply(planned: Planned, config: State, values: JsonObject): Promise<Applied> {
    if (planned.action === 'refused') return {stored: this.resource.stored, error: planned.error};
    if (planned.action === 'none') return {stored: this.resource.stored};
    const path = this.pathOf(values);
    const oldPath = this.live ? objectPath(this.subject.api, this.live) : path;
    this.paths.add(path);
    const terraform = await (this.writer ??= this.start());
    const applied = await this.server.standingIn(
      [...new Set([oldPath, path])],
      terraform.apply(this.resource.stored, planned, config),
      terraform.legacy,
    );
    this.resource.stored = applied.stored;
    this.live = (await this.server.find(path)) ?? (await this.server.find(oldPath));
    return applied;
  }

  private async checkDecision(online: Planned, config: State, {right, refusal, isUnsure}: Verdict): Promise<void> {
    const offline = await (await Terraform.start(this.form.type)).plan(this.resource.stored, config);
    for (const [check, planned] of [
      ['replace', online],
      ['declared', offline],
    ] as const) {
      if (
        right.includes(decisionOf(planned)) ||
        (planned === offline && isUnsure && decisionOf(planned) === 'in place')
      )
        continue;
      const what = planned.action === 'none' ? 'nothing' : decisionOf(planned);
      this.fault(check, `plans ${what}, not ${right.join(' or ')}`, planned.error ?? refusal);
    }
  }

  /** False if the object differs only by what may linger. */
  private checkObject(fresh: JsonObject, said: Written, earlier: JsonObject | undefined, lingers: boolean): boolean {
    const {written} = said;
    const view = (object: JsonObject | undefined) => content(this.names.restore(object ?? {}), written);
    const [actual, before] = [view(this.live), view(earlier)];
    const stayed = (path: JsonPath) =>
      Boolean(earlier) && !differences(dig(actual, ...path), dig(before, ...path)).length;
    const kept = copying(keptPaths(actual, fresh, said).filter(stayed), actual, fresh);
    const wanted = inOrderOf(this.subject, this.withAdditions(kept, written), actual);
    const wrong = differences(actual, wanted).filter(
      (path) => !earlier || !(isImplicit(this.subject, path, actual, wanted) || isNotCopied(path, actual, written)),
    );
    const [path] = wrong;
    if (!path) return true;
    if (lingers && wrong.every((at) => stayed(at) || isSharedList(at))) return false;
    const [has, should] = [actual, wanted].map((object): Json | undefined => dig(object, ...path));
    const lost = quoted(should).includes('theirs') && !quoted(has).includes('theirs');
    const detail = differenceText(path, actual, wanted);
    if (lost) this.fault('loss', "another manager's addition is gone", detail, path);
    else this.fault('fresh', 'the object differs from a fresh one', detail, path);
    return true;
  }
}
