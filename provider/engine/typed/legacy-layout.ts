// Carries states and paths between the engine and a kind's second form in HCL. Without one, they pass unchanged.
import type {LegacyLayout, Kind} from '../../schema/resource.ts';
import {Diagnostics, mapProblems, Problem} from '../../terraform/diagnostics.ts';
import type {State} from '../../terraform/value.ts';

export interface LayoutAdapter extends LegacyLayout {
  /** A plan as the configuration spells it. It is the prior state itself if neither meaning nor form changed. */
  planned(state: State, change: {prior: State | null; config: State}, unchanged: boolean): State;
  diagnostics(target: Diagnostics, like: State): Diagnostics;
  relocate(error: unknown, like: State): unknown;
}

export function layoutAdapterOf({legacyLayout, shape}: Kind): LayoutAdapter {
  if (!legacyLayout) {
    const same = <T>(value: T) => value;
    return {
      shape,
      toCanonical: same,
      fromCanonical: same,
      path: same,
      planned: same,
      sameLayout: () => true,
      diagnostics: same,
      relocate: same,
    };
  }

  return {
    ...legacyLayout,
    relocate: (error, like) =>
      mapProblems(error, (it) => (it.path ? new Problem(it.summary, it.detail, legacyLayout.path(it.path, like)) : it)),
    planned(state, {prior, config}, unchanged) {
      return prior && unchanged && legacyLayout.sameLayout(prior, config)
        ? prior
        : legacyLayout.fromCanonical(state, config);
    },
    diagnostics: (target, like) =>
      new Diagnostics((diagnostic) =>
        target.add({...diagnostic, path: diagnostic.path && legacyLayout.path(diagnostic.path, like)}),
      ),
  };
}
