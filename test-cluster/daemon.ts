import {spawn} from 'node:child_process';
import {randomBytes} from 'node:crypto';
import {once} from 'node:events';
import {closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import {z} from 'zod';
import {startCluster} from './index.ts';
import {lockPath} from './lock.ts';
import {closeServer, listenOnLoopback, loopback} from './network.ts';
import {waitFor} from './wait.ts';

// The daemon is reached through a loopback port and a secret, never by its process id, which may have been reused.
const daemonRecord = z.object({pid: z.number(), port: z.number(), secret: z.string()});
const daemonStatus = z.object({kubeconfig: z.string().optional()});
const recordFile = (directory: string) => path.join(directory, 'daemon.json');

/** The daemon's status, or nothing when none serves the directory. DELETE also tells it to stop. */
async function ask(directory: string, method: 'GET' | 'DELETE' = 'GET') {
  try {
    const {port, secret} = daemonRecord.parse(JSON.parse(readFileSync(recordFile(directory), 'utf8')));
    const response = await fetch(`http://${loopback}:${port}/${secret}`, {method, signal: AbortSignal.timeout(30_000)});
    return response.ok ? daemonStatus.parse(await response.json()) : undefined;
  } catch {
    return undefined;
  }
}

/** Runs a cluster in this process until `clusterDown` or a signal ends it. */
export async function serveCluster(directory: string): Promise<void> {
  mkdirSync(directory, {recursive: true});
  if (await ask(directory)) throw new Error(`A cluster is already running in ${directory}.`);
  const secret = randomBytes(16).toString('hex');
  const status: z.infer<typeof daemonStatus> = {};
  const stopping = new AbortController();
  const stopRequested = once(stopping.signal, 'abort');
  const stop = () => {
    // A start may be deep in a download. Whatever it has launched ends with this process.
    if (!status.kubeconfig) process.exit(1);
    stopping.abort();
  };
  const control = http.createServer((request, response) => {
    if (request.url !== `/${secret}`) return void response.writeHead(404).end();
    response.end(JSON.stringify(status), request.method === 'DELETE' ? stop : undefined);
  });
  const port = await listenOnLoopback(control);
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, stop);
  try {
    const draft = `${recordFile(directory)}.${process.pid}`;
    writeFileSync(draft, JSON.stringify({pid: process.pid, port, secret}), {mode: 0o600});
    renameSync(draft, recordFile(directory));
    const cluster = await startCluster({directory, onProgress: console.error});
    status.kubeconfig = cluster.kubeconfig;
    await stopRequested;
    await cluster.stop();
  } finally {
    for (const signal of signals) process.off(signal, stop);
    rmSync(recordFile(directory), {force: true});
    await closeServer(control);
  }
}

export interface UpOptions {
  directory: string;
  /** The arguments that make Node call `serveCluster(directory)`. */
  entry: readonly string[];
  onProgress?: (line: string) => void;
}

/** Starts a cluster in the background, unless one is there already, and returns the path of its kubeconfig. */
export async function clusterUp(options: UpOptions): Promise<string> {
  const {directory} = options;
  mkdirSync(directory, {recursive: true});
  const unlock = await lockPath(recordFile(directory));
  try {
    const assertAlive = (await ask(directory)) ? undefined : spawnDaemon(options);
    const ready = async () => {
      const status = await ask(directory);
      if (assertAlive) assertAlive();
      else if (!status) throw new Error(`The cluster in ${directory} stopped while starting.`);
      return status?.kubeconfig;
    };
    // The first start may have to download the binaries.
    return await waitFor('the cluster', ready, 20 * 60_000);
  } finally {
    await unlock();
  }
}

/** Returns a check that passes on the daemon's new output, and throws if it has ended. */
function spawnDaemon({directory, entry, onProgress}: UpOptions): () => void {
  const logFile = path.join(directory, 'daemon.log');
  const log = openSync(logFile, 'w');
  const child = spawn(process.execPath, [...process.execArgv, ...entry], {detached: true, stdio: ['ignore', log, log]});
  closeSync(log);
  child.unref();
  let ended = false;
  child.on('exit', () => (ended = true)).on('error', () => (ended = true));
  let reported = 0;
  return () => {
    const lines = readFileSync(logFile, 'utf8').split('\n').slice(0, -1);
    if (ended) throw new Error(['The cluster did not start.', ...lines.slice(onProgress ? reported : 0)].join('\n'));
    for (const line of lines.slice(reported)) onProgress?.(line);
    reported = lines.length;
  };
}

/** Stops the cluster in a directory, if there is one. Its logs stay. */
export async function clusterDown(directory: string): Promise<void> {
  if (!existsSync(recordFile(directory))) return;
  if (await ask(directory, 'DELETE')) await waitFor('the cluster to stop', async () => !(await ask(directory)));
  // A daemon that was killed could not remove these.
  for (const file of [recordFile(directory), path.join(directory, 'kubeconfig')]) rmSync(file, {force: true});
}
