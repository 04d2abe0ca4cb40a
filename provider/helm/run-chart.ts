// Runs a helm command on a chart with its values, and explains a template's failure.
import type {Patch} from '../kustomize/patches.ts';
import {Overrun, ProgramFailure} from '../support/program.ts';
import {Problem} from '../terraform/diagnostics.ts';
import type {Chart} from './chart.ts';
import {withIntegers} from './integers.ts';
import type {ReleaseName} from './owner.ts';
import {runHelm, type Helm, type HelmCall} from './program.ts';
import {printableMessage} from './public-text.ts';
import type {Release} from './record.ts';
import {helmInput, mergeTrees, valuesFile, type Values} from './values.ts';

export interface RenderRequest {
  id: ReleaseName;
  chart: Chart;
  values: Values;
  /** Above 1, the chart is rendered as for an upgrade. */
  revision: number;
  /** The revision whose values the given ones are laid over. */
  reusing?: Release;
  skipDefinitions?: boolean;
  subchartNotes?: boolean;
  /** Messages may quote the values that nobody has named as sensitive. */
  showsValues?: boolean;
  skipSchemaValidation?: boolean;
  /** Applied after the post-renderer. */
  patches?: readonly Patch[];
  postRenderer?: {path: string; args: readonly string[]};
}

export class RenderProblem extends Problem {
  constructor(
    detail: string,
    /** A template stopped on what the cluster lacks now and may have at apply. */
    readonly mayPassLater: boolean,
  ) {
    super('Cannot render the chart', detail, ['chart']);
  }
}

/** As against a template that does not parse, or values that break the schema. */
const STOPPED_WHILE_RUNNING = /execution error at|executing "/;

export const explaining =
  (dependsOnCluster: () => boolean) =>
  (error: unknown): never => {
    if (!(error instanceof ProgramFailure)) throw error;
    throw new RenderProblem(error.message, STOPPED_WHILE_RUNNING.test(error.message) && dependsOnCluster());
  };

/** For the failure of a program that has seen the values. */
export const withoutValues =
  ({id, chart, values, reusing, showsValues}: RenderRequest, helm: Helm) =>
  (error: unknown): never => {
    if (error instanceof Overrun)
      throw new Problem(`The render of the chart "${chart.name}" was stopped`, error.message, ['chart']);
    if (!(error instanceof ProgramFailure) || (showsValues && !helm.secrets.length)) throw error;
    throw new ProgramFailure(
      printableMessage(error.message, id, chart, mergeTrees(reusing?.config ?? {}, values.tree)),
    );
  };

export const schemaFlags = ({skipSchemaValidation}: RenderRequest): string[] =>
  skipSchemaValidation ? ['--skip-schema-validation'] : [];

export function runChart(command: readonly string[], request: RenderRequest, helm: Helm, call: HelmCall) {
  const {id, chart, values} = request;
  const {input, args, hiddenIntegers} = helmInput(values);
  return withIntegers(chart, hiddenIntegers, (path) => {
    const all = [
      ...command,
      ...schemaFlags(request),
      `--namespace=${id.namespace}`,
      '--values=-',
      ...args,
      '--',
      id.name,
      path,
    ];
    return runHelm(helm, all, {...call, input: valuesFile(input)}).catch(withoutValues(request, helm));
  });
}
