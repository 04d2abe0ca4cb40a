import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {closeSync, mkdtempSync, openSync, readFileSync} from 'node:fs';
import {rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import path from 'node:path';

// Clean-up hangs on a pipe from this process, which the kernel closes however we end. Signal handlers would miss
// SIGKILL, and would change how the calling program takes Ctrl-C.
const runUntilPipeCloses = 'exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@" </dev/null 3<&-';
const removeWhenPipeCloses = 'read -r _ || { sleep 1; rm -rf "$1"; }';

export interface Component {
  /** Throws, with the end of the log, if the process has ended. */
  assertRunning(): void;
  stop(): Promise<void>;
}

/** Runs a program in a process group of its own, which cannot outlive this process. */
export function startComponent(file: string, args: string[], logFile: string, env: NodeJS.ProcessEnv = {}): Component {
  const log = openSync(logFile, 'a');
  const child = spawn('/bin/sh', ['-c', runUntilPipeCloses, 'sh', file, ...args], {
    detached: true,
    env: {PATH: process.env.PATH, ...env},
    stdio: ['pipe', log, log],
  });
  closeSync(log);
  let running = true;
  const ended = once(child, 'exit')
    .catch(() => undefined)
    .then(() => void (running = false));
  return {
    assertRunning() {
      if (running) return;
      const tail = readFileSync(logFile, 'utf8').trim().split('\n').slice(-8).join('\n');
      throw new Error(`${path.basename(file)} stopped. Its log ends:\n${tail}`);
    },
    async stop() {
      // The data is disposable, and a graceful API server waits a minute for its watches.
      child.kill('SIGKILL');
      await ended;
    },
  };
}

/** A private temporary directory, which cannot outlive this process. */
export function scratchDirectory(): {path: string; remove(): Promise<void>} {
  const directory = mkdtempSync(path.join(tmpdir(), 'bowline-cluster-'));
  const remover = spawn('/bin/sh', ['-c', removeWhenPipeCloses, 'sh', directory], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = once(remover, 'exit').catch(() => undefined);
  return {
    path: directory,
    async remove() {
      await rm(directory, {recursive: true, force: true});
      remover.kill('SIGKILL');
      await ended;
    },
  };
}
