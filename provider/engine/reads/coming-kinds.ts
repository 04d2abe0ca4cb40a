// The kinds that the resources planned so far are going to define. One that depends on those can then plan for them.
import {isDefinition} from '../../objects/built-in.ts';
import {kindsServedBy} from '../../objects/definition-changes.ts';
import type {ApiKind} from '../../objects/reference.ts';
import type {JsonObject} from '../../support/json.ts';
import type {Session} from '../session/session.ts';

const comingKinds = (): ApiKind[] => [];

export function rememberComing(object: JsonObject, {clusterState}: Session): void {
  if (isDefinition(object)) clusterState.get(comingKinds).push(...kindsServedBy(object));
}

export const kindsComing = ({clusterState}: Session): readonly ApiKind[] => clusterState.get(comingKinds);
