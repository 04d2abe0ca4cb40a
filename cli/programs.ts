// Running other programs from a temporary folder, which is removed even when the user interrupts.
import type {ChildProcess, SpawnOptions} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {constants, tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import which from 'which';
import {run as runProgram, type Finished} from '../test-cluster/tools/run.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super('Interrupted.');
    this.exitCode = 128 + constants.signals[signal];
  }
}

export interface Scratch {
  /** Only this user can read it. */
  directory: string;
  /** Collects the output, unless `stdio` says otherwise. */
  run(command: string, args: readonly string[], options?: SpawnOptions): Promise<Finished>;
  /** The output of a program that has to succeed. */
  must(command: string, args: readonly string[], options?: SpawnOptions): Promise<string>;
}

export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const interruption = new AbortController();
  const interrupt = (signal: (typeof SIGNALS)[number]) => interruption.abort(new Interrupted(signal));
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const directory = mkdtempSync(join(resolve(tmpdir()), 'bowline-'));

  const run: Scratch['run'] = async (command, args, options) => {
    interruption.signal.throwIfAborted();
    let child: ChildProcess | undefined;
    // A terminal sends Ctrl-C to the child too, and Terraform takes a second signal as an order not to clean up.
    const forward = (signal: string) =>
      (signal === 'SIGINT' && process.stdin.isTTY && !options?.killSignal) || child?.kill(options?.killSignal);
    for (const signal of SIGNALS) process.on(signal, forward);
    try {
      const finished = await runProgram(command, args, {...options, onStart: (started) => (child = started)});
      interruption.signal.throwIfAborted();
      return finished;
    } finally {
      for (const signal of SIGNALS) process.off(signal, forward);
    }
  };
  const must: Scratch['must'] = async (command, args, options) => {
    const {code, stdout, stderr} = await run(command, args, options);
    if (code) throw new Error(`${command} ${args[0]} failed:\n${stderr}${stdout}`.trim());
    return stdout;
  };

  try {
    return await work({directory, run, must});
  } finally {
    rmSync(directory, {recursive: true, force: true});
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}

/** The path of the CLI that `--cli` names, or else of the first of `usual` that is installed. */
export function findCli(named: string | undefined, usual: readonly string[]): string {
  const names = named === undefined ? usual : [named];
  const path = names.map((name) => which.sync(name, {nothrow: true})).find(Boolean);
  if (!path) throw new Error(`Cannot find ${names.join(' or ')}. Put it on PATH, or give its path with --cli.`);
  return resolve(path);
}
