// Between a typed resource's state and its object, for a `moved` block. Terraform gives a move no connection.
import {groupOf} from '../../objects/built-in.ts';
import {withMetadata, type KubeObject} from '../../objects/object.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {refOf, type Kind} from '../../schema/resource.ts';
import {isNested, type Shape} from '../../schema/shape.ts';
import {itemsOf, textAt, toBlockValue} from '../../schema/state.ts';
import {terraformBlock} from '../../schema/terraform-block.ts';
import {objectOf, type Json, type JsonObject} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {blockFromJson} from '../../terraform/schema.ts';
import {isState, type State, type Value} from '../../terraform/value.ts';
import {layoutAdapterOf} from './legacy-layout.ts';

export function upgraded(kind: Kind, version: number, json: Json): State {
  const current = kind.upgrade?.(objectOf(json), version) ?? json;
  return blockFromJson(current, terraformBlock(layoutAdapterOf(kind).shape, kind.doc));
}

/** It has no id, by which the next refresh knows to read the object as an import does. */
export function stateOfMoved(kind: Kind, type: string, object: JsonObject): State {
  if (object.kind !== kind.api.kind || groupOf(object) !== groupOf(kind.api))
    throw new Problem(
      'Cannot move this resource',
      `It holds ${describeRef(refIn(object))} of ${object.apiVersion}, and ${type} is for ${kind.api.kind} of ${kind.api.apiVersion}.`,
    );
  return {...layoutAdapterOf(kind).fromCanonical(kind.flatten(object), undefined), id: null};
}

export const isJustMoved = (state: State): boolean => state.id == null;

const saysNothing = (value: Value | undefined): boolean =>
  Array.isArray(value) || isState(value) ? Object.values(value).every(saysNothing) : value == null || value === '';

/** State without what a configuration may have left out: the defaults, and all that the server may fill. */
function surelyConfigured({members}: Shape, state: State): State {
  return Object.fromEntries(
    members.map((member) => {
      const value = state[member.name];
      if ((member.computed && !member.legacyComputed) || (member.default !== undefined && value === member.default))
        return [member.name, null];
      if (!isNested(member)) return [member.name, value];
      const items = itemsOf(value).map((item) => surelyConfigured(member.shape, item));
      return [member.name, toBlockValue(member, member.computed && items.every(saysNothing) ? [] : items)];
    }),
  );
}

/** What a typed resource's configuration surely said. A manifest removes what it once had and then lacks, and leaves the rest. */
export function objectOfMoved(kind: Kind, version: number, json: Json): KubeObject {
  const state = layoutAdapterOf(kind).toCanonical(upgraded(kind, version, json));
  const [object, {name, namespace}] = [kind.expand(surelyConfigured(kind.shape, state)), refOf(kind.api, state)];
  return withMetadata(object, {name, namespace, uid: textAt(state, 'metadata', 'uid')});
}
