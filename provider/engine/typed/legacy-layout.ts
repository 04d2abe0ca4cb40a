// Carries states and paths between the engine and a kind's second form in HCL. Without one, they pass unchanged.
import type {Form, Kind} from '../../schema/resource.ts';
import {Diagnostics, Problem} from '../../terraform/diagnostics.ts';
import type {State} from '../../terraform/value.ts';

export interface Spelling extends Form {
  /** A plan as the configuration spells it. It is the prior state itself if neither meaning nor form changed. */
  planned(state: State, change: {prior: State | null; config: State}, unchanged: boolean): State;
  diagnostics(target: Diagnostics, like: State): Diagnostics;
  relocate(error: unknown, like: State): unknown;
}

export function spellingOf({form, shape}: Kind): Spelling {
  if (!form) {
    const same = <T>(value: T) => value;
    return {
      shape,
      enter: same,
      leave: same,
      path: same,
      planned: same,
      sameForm: () => true,
      diagnostics: same,
      relocate: same,
    };
  }

  function relocate(error: unknown, like: State): unknown {
    if (error instanceof AggregateError) return new AggregateError(error.errors.map((inner) => relocate(inner, like)));
    if (!(error instanceof Problem) || !error.path) return error;
    return new Problem(error.summary, error.detail, form?.path(error.path, like));
  }

  return {
    ...form,
    relocate,
    planned(state, {prior, config}, unchanged) {
      return prior && unchanged && form.sameForm(prior, config) ? prior : form.leave(state, config);
    },
    diagnostics: (target, like) =>
      new Diagnostics((diagnostic) =>
        target.add({...diagnostic, path: diagnostic.path && form.path(diagnostic.path, like)}),
      ),
  };
}
