// What must not outlast this process: the programs that it runs, and files that hold secrets.
import type {ChildProcess} from 'node:child_process';

const pending = new Set<() => void>();

process.on('exit', () => {
  // A program goes before the folder that it writes to.
  for (const cleanUp of [...pending].reverse()) {
    try {
      cleanUp();
    } catch {
      // The others must still run.
    }
  }
});

/** Gives the function that calls it off. */
export function atExit(cleanUp: () => void): () => void {
  pending.add(cleanUp);
  return () => void pending.delete(cleanUp);
}

export function endAtExit(child: ChildProcess): void {
  const callOff = atExit(() => child.kill('SIGKILL'));
  child.once('exit', callOff).once('error', callOff);
}
