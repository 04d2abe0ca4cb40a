import {API_VERSION} from '../../provider/objects/reference.ts';
import {string} from '../../provider/schema/combinators.ts';
import {matching} from '../../provider/schema/rules.ts';
import {textAt} from '../../provider/schema/state.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';

/** How the data sources and the list resource name a kind. */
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

export const kindNamedIn = (config: State) => ({
  apiVersion: requiredText(config, 'api_version'),
  kind: requiredText(config, 'kind'),
});
