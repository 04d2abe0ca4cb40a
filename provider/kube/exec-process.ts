// Runs an exec plugin's process.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import type {Socket} from 'node:net';
import which from 'which';
import {abortable} from '../support/async.ts';
import {endAtExit} from '../support/at-exit.ts';
import {codeOf} from './errors.ts';
import type {ExecSettings} from './settings.ts';

/** Long enough for a login in the browser. */
const TIMEOUT_MS = 300_000;
/** How long a failure waits for the rest of stderr. */
const STDERR_GRACE_MS = 1000;
const STDERR_SHOWN = 2000;
const MAX_STDOUT = 2 ** 20;

export interface Finished {
  stdout: string;
  /** Why the process failed, if it did. */
  failure?: string;
  /** The end of what it wrote there. */
  stderr(): Promise<string>;
}

/** Waits for the exit and for stdout, but not for stderr, which a browser or a tunnel that it started may hold. */
export async function runProcess(plugin: ExecSettings, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<Finished> {
  // Node alone would look on the PATH that the plugin is given, and client-go looks on the caller's.
  const file = (await which(plugin.command, {path: env.PATH, nothrow: true})) ?? plugin.command;
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(`did not finish within ${TIMEOUT_MS / 1000} s`), TIMEOUT_MS).unref();
  let [stdout, stderr] = ['', ''];
  try {
    const child = spawn(file, plugin.args ?? [], {env: {...env, ...plugin.env}, signal});
    endAtExit(child);
    limit.signal.addEventListener('abort', () => {
      child.kill();
      child.stdout.destroy();
    });
    const finished = Promise.all([once(child, 'exit'), once(child.stdout, 'end')]);
    const stderrClosed = new Promise((resolve) => child.stderr.on('close', resolve));
    child.stdin.end();
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      stdout += text;
      if (stdout.length > MAX_STDOUT) limit.abort('printed more than 1 MB');
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-STDERR_SHOWN)));
    // Closing the pipe would end what the plugin left behind, at its next write.
    (child.stderr as Socket).unref();
    await abortable(finished, limit.signal);
    const ending = child.signalCode ? `was ended by ${child.signalCode}` : `failed with exit code ${child.exitCode}`;
    return {
      stdout,
      failure: child.exitCode === 0 ? undefined : ending,
      async stderr() {
        await Promise.race([stderrClosed, new Promise((resolve) => setTimeout(resolve, STDERR_GRACE_MS))]);
        return stderr;
      },
    };
  } catch (error) {
    // Node's messages repeat the arguments, which may be secret, so only codes are passed on.
    const cause = codeOf(error) === 'ENOENT' ? 'was not found' : `could not be run (${codeOf(error)})`;
    return {stdout, failure: limit.signal.aborted ? String(limit.signal.reason) : cause, stderr: async () => stderr};
  } finally {
    clearTimeout(timer);
  }
}
