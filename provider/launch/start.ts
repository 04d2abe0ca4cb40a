// The package's first script, which the launcher gives to Node. It runs the bundle beside it.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {createSecureContext} from 'node:tls';
import {compileWithCache} from './code-cache.ts';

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
const script = compileWithCache(source, filename, BUNDLE_DIGEST);

const bundle = {exports: {} as {main(args: string[]): void}};
(script.runInThisContext() as (...parts: unknown[]) => void)(bundle, require, __dirname);
bundle.exports.main(process.argv.slice(2));
