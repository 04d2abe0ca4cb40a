// The package's first script. It runs the bundle beside it from V8's code cache, which spares compiling it at each of
// Terraform's launches. The cache is kept outside the package, whose checksum must not depend on the machine.
import {accessSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {createSecureContext} from 'node:tls';
import {Script} from 'node:vm';

/** Set by the build. */
declare const BUNDLE_DIGEST: string;

for (const name of ['NODE_EXTRA_CA_CERTS', 'NODE_OPTIONS']) {
  const value = process.env[`BOWLINE_${name}`];
  if (value) process.env[name] = value;
  delete process.env[`BOWLINE_${name}`];
}

// Node parses all its root certificates with the first TLS context, which is a third of a launch, and the provider
// always names the authorities that it trusts. With the launcher's --use-openssl-ca, this leaves that store empty.
const {SSL_CERT_FILE} = process.env;
process.env.SSL_CERT_FILE = '/dev/null';
createSecureContext();
if (SSL_CERT_FILE === undefined) delete process.env.SSL_CERT_FILE;
else process.env.SSL_CERT_FILE = SSL_CERT_FILE;

const filename = join(__dirname, 'provider.cjs');
const source = `(function (module, require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;

function cacheFile(): string {
  const {BOWLINE_CACHE_DIR, XDG_CACHE_HOME, HOME} = process.env;
  const parent = XDG_CACHE_HOME || (HOME && join(HOME, '.cache'));
  const directory = BOWLINE_CACHE_DIR || (parent && join(parent, 'bowline'));
  if (!directory) throw new Error('There is no cache directory.');
  return join(directory, 'code', `${BUNDLE_DIGEST}-${process.version}-${process.arch}`);
}

function compileAndCache(file: string): Script {
  mkdirSync(dirname(file), {recursive: true, mode: 0o700});
  accessSync(dirname(file), constants.W_OK);
  const v8 = module.require('node:v8') as typeof import('node:v8');
  // Without this, the cache would hold only the outermost function.
  v8.setFlagsFromString('--no-lazy');
  const script = new Script(source, {filename});
  v8.setFlagsFromString('--lazy');
  writeFileSync(`${file}.${process.pid}`, script.createCachedData());
  renameSync(`${file}.${process.pid}`, file);
  return script;
}

function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    // The cache only saves time: a home that cannot be written is no fault.
    return undefined;
  }
}

const script =
  attempt(() => new Script(source, {filename, cachedData: readFileSync(cacheFile())})) ??
  attempt(() => compileAndCache(cacheFile())) ??
  new Script(source, {filename});

const bundle = {exports: {} as {main(args: string[]): void}};
(script.runInThisContext() as (...parts: unknown[]) => void)(bundle, require, __dirname);
bundle.exports.main(process.argv.slice(2));
