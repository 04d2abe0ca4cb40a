// What is wrong with a kubernetes_helm_release that can be told without a cluster or a chart.
import {dnsLabel, durationText, matching, textThat, unmet, type Rule} from '../../provider/schema/rules.ts';
import {itemsOf, textAt} from '../../provider/schema/state.ts';
import {validate} from '../../provider/schema/validate.ts';
import type {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {formatPath, hasUnknown, type Path, type State, type Value} from '../../provider/terraform/value.ts';
import {setName} from '../sets/objects.ts';
import {validatePatches} from '../sets/patches.ts';
import {sharedShape} from './schema.ts';
import {plainValuesOf} from './values.ts';

export const releaseName = setName(53);

const RULES: Record<string, Rule> = {
  name: releaseName,
  namespace: dnsLabel,
  chart: matching(/\S/, 'the name, path or address of a chart'),
  timeout: matching(/^\d+$/, 'a whole number of seconds'),
  max_history: matching(/^\d+$/, 'a whole number, or 0 for no limit'),
  set_wo_revision: matching(/^[1-9]\d*$/, 'a whole number from 1'),
  values_wo_revision: matching(/^[1-9]\d*$/, 'a whole number from 1'),
};

export function validateRelease(config: State, diagnostics: Diagnostics): void {
  const check = (path: Path, value: Value | undefined, rule: Rule) => {
    const expectation = value != null && !hasUnknown(value) && unmet(rule, String(value));
    if (expectation) diagnostics.error('Invalid value', `${formatPath(path)} must be ${expectation}.`, path);
  };
  validate(sharedShape, config, diagnostics);
  validatePatches(config, diagnostics);
  for (const [name, rule] of Object.entries(RULES)) check([name], config[name], rule);
  for (const [name, value] of Object.entries(itemsOf(config.timeouts)[0] ?? {}))
    check(['timeouts', name], value, durationText);
  for (const name of ['set', 'set_sensitive', 'set_wo']) {
    const types = ['auto', 'string', ...(name === 'set_wo' ? [] : ['literal'])];
    const rule = textThat((text) => types.includes(text), `one of ${types.join(', ')}`);
    itemsOf(config[name]).forEach((item, i) => check([name, i, 'type'], textAt(item, 'type'), rule));
  }
  try {
    plainValuesOf(config);
  } catch (error) {
    diagnostics.caught(error);
  }
}
