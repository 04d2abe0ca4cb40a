// Compares what helm and Bowline made of a step. Only the rows of the manual's "What differs" may explain a difference.
import {arrayOf, dig, type Json, type JsonObject} from '../../provider/support/json.ts';
import {differences, pathText, type JsonPath} from '../model/json-paths.ts';
import type {Seen} from './place.ts';

export interface Result extends Seen {
  error?: string;
}

export interface Compared {
  step: string;
  /** An earlier step of the trial has failed. */
  hadFailed: boolean;
  helm: Result;
  bowline: Result;
}

interface Allowance {
  /** The topic of its row in the manual. */
  row: string;
  covers(path: JsonPath, compared: Compared): unknown;
  /** The two releases are no longer alike, so the trial ends. */
  parts?: boolean;
}

const isInLastRevision = (key: string, {records}: Result) =>
  String(Object.values(records).at(-1)?.manifest).includes(`name: "${key.split('/')[1]}"`);

/** Helm 4 applies a hook over the Job that is there, which does not run it. */
function isRunAgain(helm: Result, bowline: Result): boolean {
  const first = bowline.order.findIndex((event, i) => event !== helm.order[i]);
  const [name, what] = bowline.order[first]?.split(' ') ?? [];
  const hook = arrayOf(Object.values(bowline.records).at(-1)?.hooks).find((it) => dig(it, 'name') === name);
  const isCleared = arrayOf(dig(hook, 'delete_policies')).includes('before-hook-creation');
  return what === 'deleted' && bowline.order[first + 1] === `${name} added` && !isCleared;
}

const hooksIn = ({order}: Result) => order.filter((event) => event.startsWith('hook-')).join();

export const ALLOWANCES: Allowance[] = [
  {
    row: 'The CRDs in `crds/`',
    covers: ([, key, field]) => key === 'crds/queues' && (field === 'labels' || field === 'annotations'),
  },
  {
    row: 'A claim or volume that leaves the templates',
    covers: ([, key = ''], {step, helm}) =>
      key === 'persistentvolumeclaims/data' && !helm.objects[key] && step !== 'destroy',
    parts: true,
  },
  {
    row: 'A key whose value renders as null',
    // Helm 4 patches as Helm 3 does where a revision is not its own, so a helm that is run by hand may drop it.
    covers: (path, {bowline, step}) =>
      path.at(-1) === 'unset' && (dig(bowline.objects, ...path.slice(1)) === '' || step.endsWith('with helm')),
  },
  {
    row: 'An object that only a failed or an earlier revision has',
    covers: ([part, key = '', ...rest], {helm, bowline, hadFailed}) =>
      hadFailed && part === 'objects' && !rest.length && !bowline.objects[key] && !isInLastRevision(String(key), helm),
    parts: true,
  },
  {
    row: 'A hook that an earlier run left behind',
    // Where helm stops at it, nothing after it is alike.
    covers: (_path, {helm, bowline}) => /hook-\w+" already exists/.test(helm.error ?? '') || isRunAgain(helm, bowline),
    parts: true,
  },
  {
    row: 'A kept object that returns to the chart',
    covers: ([, key, field], {helm}) =>
      key === 'configmaps/kept' &&
      field === 'annotations' &&
      !String(Object.values(helm.records).at(-1)?.manifest).includes('resource-policy'),
    parts: true,
  },
  {
    row: 'A failed install',
    // To run it again, helm has to uninstall it, which writes its objects once more.
    covers: ([part], {step, helm, bowline}) =>
      step === 'retry' && part === 'order' && hooksIn(helm) === hooksIn(bowline),
  },
  {
    row: "A change of a workload's strategy",
    covers: (_path, {helm, bowline}) =>
      !bowline.error && /server-side apply failed.*rollingUpdate/.test(helm.error ?? ''),
    parts: true,
  },
  {
    row: 'A `pre-delete` hook that fails',
    covers: (path, {helm}) => path.at(-1) === 'status' && dig(helm.records, ...path.slice(1)) === 'uninstalling',
    parts: true,
  },
];

const outcomeOf = ({error, order, ...rest}: Result): JsonObject => ({
  succeeds: !error,
  order: order.join(', '),
  ...rest,
});
const brief = (value: Json | undefined) => String(JSON.stringify(value)).slice(0, 400);

export function verdictOn(compared: Compared): {allowed: string[]; unexplained: string[]; hasParted: boolean} {
  const [helm, bowline] = [outcomeOf(compared.helm), outcomeOf(compared.bowline)];
  const [used, unexplained] = [new Set<Allowance>(), [] as string[]];
  for (const path of differences(helm, bowline)) {
    const allowance = ALLOWANCES.find(({covers}) => covers(path, compared));
    if (allowance) used.add(allowance);
    else
      unexplained.push(`${pathText(path)}: helm ${brief(dig(helm, ...path))}, Bowline ${brief(dig(bowline, ...path))}`);
  }
  if (unexplained.length)
    unexplained.push(`Errors: helm ${brief(compared.helm.error)}, Bowline ${brief(compared.bowline.error)}`);
  return {allowed: [...used].map(({row}) => row), unexplained, hasParted: [...used].some(({parts}) => parts)};
}
