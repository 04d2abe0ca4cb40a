import {dig, type Json} from '../../provider/support/json.ts';
import {pathText, type JsonPath} from './json-paths.ts';
import {stepText, type Step} from './steps.ts';

export const CHECKS = {
  fresh: 'the object equals a fresh apply',
  plan: 'the apply matches its plan, and the next plan is empty',
  replace: 'only what the server refuses in place is replaced',
  declared: 'the declarations agree with the server',
  twins: 'all forms decide alike',
  loss: 'nothing is lost',
};

export interface Fault {
  check: keyof typeof CHECKS;
  form: string;
  /** What went wrong, without values, so that equal faults have equal words. */
  summary: string;
  /** The field at fault, if not the one that the step edits. */
  field?: string;
  detail?: string;
}

export interface Finding {
  subject: string;
  seed: string;
  /** The last one shows the faults. */
  steps: Step[];
  faults: Fault[];
}

const LONGEST_DETAIL = 260;

export function findingText({subject, seed, steps, faults}: Finding): string {
  const brief = (text: string) => text.replace(/\s+/g, ' ').slice(0, LONGEST_DETAIL);
  const said = new Set<string | undefined>([undefined]);
  const lines = faults.map(({check, form, summary, detail}) => {
    const words = said.has(detail) ? '' : ` (${brief(detail ?? '')})`;
    said.add(detail);
    return `  ! ${check}, ${form}: ${summary}${words}`;
  });
  return [`${subject}, SEED=${seed}`, ...steps.map((step, i) => `  ${i + 1}. ${stepText(step)}`), ...lines].join('\n');
}

export const quoted = (value: unknown): string => JSON.stringify(value)?.slice(0, 110) ?? 'nothing';

export const differenceText = (path: JsonPath, actual: Json | undefined, expected: Json | undefined): string =>
  `${pathText(path)} is ${quoted(dig(actual, ...path))}, not ${quoted(dig(expected, ...path))}`;
