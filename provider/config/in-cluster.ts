import {Diagnostics, mapProblems, Problem} from '../terraform/diagnostics.ts';
import type {Call} from '../terraform/provider.ts';
import {ConnectionProblem} from '../engine/session/failures.ts';
import type {Session} from '../engine/session/session.ts';
import {clusterTitle, type Fleet} from './fleet.ts';

type Work<T> = (session: Session) => Promise<T>;

/** Runs work in a cluster, and says in each error and warning which of the fleet's it was. */
export async function inCluster<T>(fleet: Fleet, name: string | undefined, call: Call, work: Work<T>): Promise<T> {
  // A summary may name its cluster already, which need not be this one.
  const placed = (summary: string) =>
    !name || /^Cluster "| in cluster "/.test(summary) ? summary : `${summary} in cluster "${name}"`;
  const diagnostics = new Diagnostics((it) => call.diagnostics.add({...it, summary: placed(it.summary)}));
  const named = (problem: Problem): Problem => {
    const {summary, detail, path} = problem;
    if (!(problem instanceof ConnectionProblem)) return new Problem(placed(summary), detail, path);
    const hint = !name && fleet.clusters.size ? `\n\nNo cluster argument is set here. ${fleet.listedNames}` : '';
    return Object.assign(new ConnectionProblem(placed(summary), detail + hint, path), {cause: problem.cause});
  };
  const session = fleet.session(name, {...call, diagnostics});
  return work(session).catch((error: unknown) => Promise.reject(mapProblems(error, named)));
}

/** For work that needs the connection. */
export async function inKnownCluster<T>(fleet: Fleet, name: string | undefined, call: Call, work: Work<T>): Promise<T> {
  if (!fleet.session(name, call).offline) return inCluster(fleet, name, call, work);
  throw new Problem(
    `${clusterTitle(name)} is not known yet`,
    'Its connection depends on values that only apply will reveal. Add depends_on for the resources that make the cluster, or apply those first with -target.',
  );
}
