// Runs helm, kustomize and post-renderers: a few at a time, within limits, and never past the plugin's own end.
import {execFile} from 'node:child_process';
import {availableParallelism} from 'node:os';
import {Semaphore} from './async.ts';
import {endAtExit} from './at-exit.ts';

export const LIMIT_SECONDS = 300;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A helm takes 50 MB or more, and more of them than there are cores finish no sooner. */
export const programSlots = (): Semaphore => new Semaphore(Math.min(Math.max(availableParallelism(), 2), 4));

/** A program ran and failed. The message is its own, without secrets. */
export class ProgramFailure extends Error {}

/** A program could not be started. */
export class NotStarted extends Error {}

/** A program ran for too long or printed too much, and was ended. */
export class Overrun extends Error {}

export interface ProgramCall {
  signal: AbortSignal;
  input?: string;
  env?: NodeJS.ProcessEnv;
  limitSeconds?: number;
  mostBytes: number;
  /** The run's, from `programSlots`. */
  slots?: Semaphore;
  /** What a message may quote of the output of a program that failed. */
  causeIn(stdout: string, stderr: string): string;
}

export const runProgram = (file: string, args: readonly string[], call: ProgramCall): Promise<string> =>
  call.slots ? call.slots.run(call.signal, () => execute(file, args, call)) : execute(file, args, call);

function execute(file: string, args: readonly string[], call: ProgramCall): Promise<string> {
  const {input = '', env, signal, limitSeconds, mostBytes} = call;
  const seconds = limitSeconds ?? LIMIT_SECONDS;
  return new Promise((resolve, reject) => {
    const limits = {maxBuffer: mostBytes, timeout: Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER_MS)};
    // Helm catches a gentler signal, and a template that loops never looks at it.
    const child = execFile(file, args, {env, signal, ...limits, killSignal: 'SIGKILL'}, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (signal.aborted) {
        child.kill('SIGKILL');
        return reject(signal.reason);
      }
      if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        return reject(new Overrun(`It printed more than ${mostBytes / 2 ** 20} MB.`));
      const advice = limitSeconds === undefined ? '' : ' A longer timeout allows more.';
      if (error.killed) return reject(new Overrun(`It did not finish within ${seconds} s.${advice}`));
      // Node's own message repeats the arguments.
      if (typeof error.code === 'string') return reject(new NotStarted(error.code));
      const ending = `It ended with ${error.signal ?? `exit code ${error.code}`}.`;
      reject(new ProgramFailure(call.causeIn(stdout, stderr) || ending));
    });
    endAtExit(child);
    // A program may fail before it reads its input.
    child.stdin?.on('error', () => {}).end(input);
  });
}
