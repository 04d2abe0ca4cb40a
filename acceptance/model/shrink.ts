// Finds the shortest steps that still show a fault.
import type {Run} from './sequence.ts';
import type {Step} from './steps.ts';

/** Each way to make the steps smaller, the boldest first. The first step is the create. */
function* smaller(steps: readonly Step[]): Generator<Step[]> {
  const [create, ...rest] = steps;
  if (!create) return;
  if (create.edits.length > 1) yield [{...create, edits: []}, ...rest];
  if (rest.length > 2)
    yield* [
      [create, ...rest.slice(-1)],
      [create, ...rest.slice(-2)],
    ];
  for (let i = steps.length - 2; i > 0; i--) yield steps.toSpliced(i, 1);
  for (const [i, step] of steps.entries()) {
    if (step.unknown && step.edits.length) yield steps.with(i, {...step, unknown: undefined});
    if (i && step.edits.length < 2) continue;
    for (const j of step.edits.keys()) yield steps.with(i, {...step, edits: step.edits.toSpliced(j, 1)});
  }
}

export async function shrink(run: Run, replay: (steps: readonly Step[]) => Promise<Run>): Promise<Run> {
  const [fault] = run.faults;
  for (const steps of smaller(run.steps)) {
    const next = await replay(steps);
    const same = next.faults.some(
      ({check, form, summary}) => check === fault?.check && form === fault.form && summary === fault.summary,
    );
    if (same) return shrink(next, replay);
  }
  return run;
}
