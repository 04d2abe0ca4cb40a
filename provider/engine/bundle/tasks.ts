// The one sequence of tasks by which a bundle or a release is applied. Each caller adds its own at fixed places.
import {log} from '../../terraform/log.ts';
import type {Session} from '../session/session.ts';
import type {BundleApply} from './apply.ts';
import type {ReadinessRule} from './waits.ts';

export interface Task {
  name: string;
  run(session: Session): Promise<unknown>;
  /** It sets its own time limits, as hooks do. */
  isSelfTimed?: boolean;
}

export interface SetTasks {
  /** Puts on record that this run is at work. Only the set's own Namespace is written before it. */
  begin: Task[];
  /** These may change objects, so all are read again after them. */
  beforeWrites?: Task[];
  afterWrites?: Task[];
  /** Unset waits for nothing. */
  readiness?: ReadinessRule;
  afterWait?: Task[];
  /** A renamed workload may need what the old one holds, such as a host port. Otherwise pruning waits for success. */
  prunesFirst?: boolean;
  /** Throws if another run has overtaken this one. */
  confirm(session: Session): Promise<void>;
  finish: Task[];
}

export function tasksOf(apply: BundleApply, set: SetTasks): Task[] {
  const {beforeWrites = [], afterWrites = [], afterWait = [], readiness, prunesFirst} = set;
  const check = {name: 'check the objects', run: (session: Session) => apply.check(session)};
  const pruning = [
    {name: 'confirm that no other run has begun', run: set.confirm},
    {name: 'prune', run: (session: Session) => apply.prune(session)},
  ];
  return [
    check,
    {name: 'create its own namespace', run: (session) => apply.createOwnNamespace(session)},
    ...set.begin,
    ...beforeWrites,
    ...(beforeWrites.length ? [check] : []),
    {name: 'write the objects', run: (session) => apply.write(session)},
    ...afterWrites,
    ...(prunesFirst ? pruning : []),
    ...(readiness ? [{name: 'wait', run: (session: Session) => apply.wait(readiness, session)}] : []),
    ...afterWait,
    {name: 'look at the Jobs', run: (session) => apply.rememberCompleted(session)},
    ...(prunesFirst ? [] : pruning),
    ...set.finish,
  ];
}

/** `around` gives each task its session. */
export async function runTasks(tasks: readonly Task[], title: string, around: (task: Task) => Promise<unknown>) {
  for (const task of tasks) {
    log('debug', `Next for ${title}: ${task.name}`);
    await around(task);
  }
}
