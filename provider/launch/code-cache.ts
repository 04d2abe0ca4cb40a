// V8's code cache spares compiling the bundle at each of Terraform's launches. It is kept outside the package, whose
// checksum must not depend on the machine. An entry is a SHA-256 followed by the data that it covers.
import {createHash} from 'node:crypto';
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import {dirname, join} from 'node:path';
import {Script} from 'node:vm';

const CHECKSUM_BYTES = 32;
/** Enough for the builds and versions of Node that one machine uses in turn. */
const ENTRIES_KEPT = 8;
/** An entry, or what a killed launch left of one. The user chooses the directory, so it may hold other files. */
const ENTRY_NAME = /^[0-9a-f]{16}-v\d+\./;

/** The exports of a CommonJS bundle beside this script. `digest` is 16 hex digits that identify its source. */
export function requireWithCache(filename: string, digest: string): unknown {
  const source = `(function (module, require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const run = compileWithCache(source, filename, digest).runInThisContext() as (...parts: unknown[]) => void;
  const bundle = {exports: {}};
  run(bundle, require, dirname(filename));
  return bundle.exports;
}

function compileWithCache(source: string, filename: string, digest: string): Script {
  return (
    attempt(() => compileFromEntry(source, filename, entryFor(digest))) ??
    attempt(() => compileToEntry(source, filename, entryFor(digest))) ??
    new Script(source, {filename})
  );
}

function entryFor(digest: string): string {
  const {BOWLINE_CACHE_DIR, XDG_CACHE_HOME, HOME} = process.env;
  const parent = XDG_CACHE_HOME || (HOME && join(HOME, '.cache'));
  const directory = BOWLINE_CACHE_DIR || (parent && join(parent, 'bowline'));
  if (!directory) throw new Error('There is no cache directory.');
  return join(directory, 'code', `${digest}-${process.version}-${process.arch}`);
}

const checksumOf = (data: Buffer) => createHash('sha256').update(data).digest();

function compileFromEntry(source: string, filename: string, entry: string): Script | undefined {
  const bytes = readFileSync(entry);
  const cachedData = bytes.subarray(CHECKSUM_BYTES);
  // V8 checks only the header, and crashes on damage behind it.
  if (!checksumOf(cachedData).equals(bytes.subarray(0, CHECKSUM_BYTES))) return undefined;
  const script = new Script(source, {filename, cachedData});
  if (script.cachedDataRejected) return undefined;
  // Pruning goes by this time.
  attempt(() => utimesSync(entry, new Date(), new Date()));
  return script;
}

function compileToEntry(source: string, filename: string, entry: string): Script {
  const directory = dirname(entry);
  mkdirSync(directory, {recursive: true, mode: 0o700});
  accessSync(directory, constants.W_OK);
  const script = compileEveryFunction(source, filename);
  const data = script.createCachedData();
  const partial = `${entry}.${process.pid}`;
  attempt(() => {
    writeFileSync(partial, Buffer.concat([checksumOf(data), data]));
    renameSync(partial, entry);
  });
  attempt(() => prune(directory));
  return script;
}

/** Left alone, V8 compiles only the outermost function, or reuses the script for which it just rejected an entry. */
function compileEveryFunction(source: string, filename: string): Script {
  // Loaded here, since a launch that finds its entry has no use for it.
  const {setFlagsFromString} = module.require('node:v8') as typeof import('node:v8');
  setFlagsFromString('--no-lazy --no-compilation-cache');
  try {
    return new Script(source, {filename});
  } finally {
    setFlagsFromString('--lazy --compilation-cache');
  }
}

function prune(directory: string): void {
  const entries = readdirSync(directory)
    .filter((name) => ENTRY_NAME.test(name))
    .map((name) => join(directory, name))
    .map((path) => ({path, used: statSync(path, {throwIfNoEntry: false})?.mtimeMs ?? 0}))
    .sort((a, b) => b.used - a.used);
  for (const {path} of entries.slice(ENTRIES_KEPT)) rmSync(path, {force: true});
}

function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    // The cache only saves time: a home that cannot be written is no fault.
    return undefined;
  }
}
