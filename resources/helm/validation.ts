import {hasUnknown, type Path, type State, type Value} from '../../provider/terraform/value.ts';
import {itemsOf, textAt} from '../../provider/schema/state.ts';
import {validate} from '../../provider/schema/validate.ts';
import {parseDuration} from '../../provider/support/duration.ts';
import type {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {formatPath} from '../../provider/terraform/value.ts';
import {sharedShape} from './schema.ts';
import {plainValuesOf} from './values.ts';

export const RELEASE_NAME = /^(?=.{1,53}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const NAMESPACE = /^(?=.{1,63}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;

export function validateRelease(config: State, diagnostics: Diagnostics): void {
  const check = (path: Path, value: Value | undefined, isValid: (text: string) => boolean, what: string) => {
    if (value != null && !hasUnknown(value) && !isValid(String(value)))
      diagnostics.error('Invalid value', `${formatPath(path)} must be ${what}.`, path);
  };
  const matches = (name: string, pattern: RegExp, what: string) =>
    check([name], config[name], (text) => pattern.test(text), what);

  validate(sharedShape, config, diagnostics);
  matches(
    'name',
    RELEASE_NAME,
    'at most 53 lower-case letters, digits, "-" and ".", with a letter or digit at each end',
  );
  matches('namespace', NAMESPACE, 'at most 63 lower-case letters, digits and "-", with a letter or digit at each end');
  matches('chart', /\S/, 'the name, path or address of a chart');
  matches('timeout', /^\d+$/, 'a whole number of seconds');
  matches('max_history', /^\d+$/, 'a whole number, or 0 for no limit');
  matches('set_wo_revision', /^[1-9]\d*$/, 'a whole number from 1');
  for (const [name, value] of Object.entries(itemsOf(config.timeouts)[0] ?? {}))
    check(
      ['timeouts', name],
      value,
      (text) => parseDuration(text) !== undefined,
      'a duration such as "90s" or "1h30m"',
    );
  for (const name of ['set', 'set_sensitive', 'set_wo']) {
    const types = ['auto', 'string', ...(name === 'set_wo' ? [] : ['literal'])];
    itemsOf(config[name]).forEach((item, i) =>
      check([name, i, 'type'], textAt(item, 'type'), (text) => types.includes(text), `one of ${types.join(', ')}`),
    );
  }
  if (config.disable_openapi_validation === true) {
    diagnostics.error(
      'disable_openapi_validation is not supported',
      'Objects are written by server-side apply, which refuses a field that the schema lacks. Remove this argument. ' +
        'If the chart does render such a field, remove that with a value or with postrender.',
      ['disable_openapi_validation'],
    );
  }
  try {
    plainValuesOf(config);
  } catch (error) {
    diagnostics.caught(error);
  }
}
