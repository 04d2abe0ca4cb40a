// What should happen to an object, as the server tells it. The provider is asked only what a create would send.
import {dig, objectOf, sameJson, type JsonObject} from '../../provider/support/json.ts';
import {
  exceptionFor,
  inOrderOf,
  isImplicit,
  keptPaths,
  onlyServerKnows,
  type Decision,
  type Written,
} from './allowances.ts';
import {differences, pathText, withValue, type JsonPath} from './json-paths.ts';
import {changesIdentity, content, droppedPaths} from './objects.ts';
import {Placeholders} from './placeholders.ts';
import {isHangUp, objectPath, type Answer, type Server} from './server.ts';
import type {Form, Subject} from './subject.ts';
import {Terraform} from './terraform.ts';

/** What a create of the values gives. */
export type Fresh = {object: JsonObject; invalid?: undefined} | {invalid: string};

export interface Verdict {
  /** The decisions that are right, usually one. */
  right: Decision[];
  /** Why the object cannot take the change in place, if so. */
  refusal?: string;
  /** Without the server, an update in place is right too. */
  isUnsure?: boolean;
}

export const copying = (paths: JsonPath[], from: JsonObject, to: JsonObject): JsonObject =>
  paths.reduce((result, path) => withValue(result, path, dig(from, ...path)), to);

export class Oracle {
  private readonly spare: Placeholders;

  constructor(
    private readonly server: Server,
    private readonly subject: Subject,
    spareSlot: number,
  ) {
    this.spare = new Placeholders(spareSlot);
  }

  async fresh(form: Form, values: JsonObject): Promise<Fresh> {
    const terraform = await Terraform.start(form.type);
    const planned = await terraform.plan(null, form.config(values, terraform.block));
    if (planned.error !== undefined) return {invalid: planned.error};
    const sent = form.sends(values, planned.plan.state);
    // The object that is taken over has its name already.
    const trial = this.subject.existing
      ? {...sent, metadata: {...Object(sent.metadata), name: 'trial', namespace: 'shop'}}
      : sent;
    const answer = await this.server
      .tryCreate(this.subject.api, this.spare.fill(trial))
      .catch((error: unknown) =>
        isHangUp(error) ? ({refusal: 'The server hangs up'} as Answer) : Promise.reject(error),
      );
    if (answer.refusal !== undefined) return {invalid: answer.refusal};
    const identity = this.subject.existing ? ['name', 'namespace'].map((key) => ['metadata', key]) : [];
    const object = copying(identity, sent, this.spare.restore(answer.object));
    const [dropped] = droppedPaths(sent, object, (path) => !isImplicit(this.subject, path, sent, object));
    if (dropped) return {invalid: `The server drops ${pathText(dropped)}`};
    return {object: content(object, this.subject.written(values))};
  }

  /** Puts the update from `live` to `wanted` to the server as a dry run. */
  async verdict(live: JsonObject, names: Placeholders, fresh: JsonObject, said: Written): Promise<Verdict> {
    const {written} = said;
    const {subject} = this;
    const before = content(names.restore(live), written);
    if (changesIdentity(before, fresh)) return {right: ['replace'], refusal: 'another name is another object'};

    const judge = async (wanted: JsonObject): Promise<Verdict> => {
      const refusal = differences(before, wanted).length
        ? await this.refusal(live, names, {wanted, fresh, written})
        : undefined;
      return {
        right: exceptionFor(before, wanted, refusal) ?? [refusal ? 'replace' : 'in place'],
        refusal,
        isUnsure: onlyServerKnows(before, wanted),
      };
    };
    const wanted = inOrderOf(subject, copying(keptPaths(before, fresh, said), before, fresh), before);
    const strict = await judge(wanted);
    const partsOfNew = (path: JsonPath) =>
      dig(before, ...path) === undefined
        ? Object.keys(objectOf(dig(wanted, ...path))).map((key) => [...path, key])
        : [];
    const implicit = differences(before, wanted)
      .flatMap((path) => (isImplicit(subject, path, before, wanted) ? [path] : partsOfNew(path)))
      .filter((path) => isImplicit(subject, path, before, wanted));
    if (!implicit.length) return strict;
    // One may have to stay while another has to go.
    const choices = implicit.length > 1 ? [implicit, ...implicit.map((path) => [path])] : [implicit];
    const right = new Set(strict.right);
    for (const paths of choices)
      for (const decision of (await judge(copying(paths, before, wanted))).right) right.add(decision);
    return {...strict, right: [...right]};
  }

  private async refusal(
    live: JsonObject,
    names: Placeholders,
    {wanted, fresh, written}: Record<'wanted' | 'fresh' | 'written', JsonObject>,
  ) {
    const answer = await this.server.tryUpdate(objectPath(this.subject.api, live), names.fill(wanted, live), live);
    if (answer.refusal !== undefined) return answer.refusal;
    const stored = content(names.restore(answer.object), written);
    // A value that may stay need not: the server may revise it to what a create gives.
    const ignored = differences(stored, wanted).find((path) => !sameJson(dig(stored, ...path), dig(fresh, ...path)));
    return ignored && `an update leaves ${pathText(ignored)} as it is`;
  }
}
