import {API_VERSION, type KindName, type NamedRef} from '../../provider/objects/reference.ts';
import {string} from '../../provider/schema/combinators.ts';
import {matching} from '../../provider/schema/rules.ts';
import {textAt} from '../../provider/schema/state.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';

/** The arguments that name a kind. */
export const kindArguments = {
  apiVersion: string(
    'The group and version of the kind, such as "apps/v1".',
    matching(API_VERSION, 'a version such as "v1" or "apps/v1"'),
  ).required(),
  kind: string('The kind, such as "Deployment".').required(),
};

export function requiredText(config: State, ...names: string[]): string {
  const text = textAt(config, ...names);
  if (!text) throw new Problem('Invalid value', `${names.join('.')} must not be empty.`, names.slice(0, 1));
  return text;
}

export const requiredKind = (config: State) => ({
  apiVersion: requiredText(config, 'api_version'),
  kind: requiredText(config, 'kind'),
});

/** The object that `api_version`, `kind` and `metadata` name. A part that is unknown is empty. */
export const targetOf = (state: State, api = namedKind(state)): NamedRef => ({
  api,
  name: textAt(state, 'metadata', 'name') ?? '',
  namespace: textAt(state, 'metadata', 'namespace'),
});

export const namedKind = (state: State): KindName => ({
  apiVersion: textAt(state, 'api_version') ?? '',
  kind: textAt(state, 'kind') ?? '',
});
