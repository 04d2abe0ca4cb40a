// The package's first script, which the launcher gives to Node.
import {createSecureContext} from 'node:tls';
import {ADDRESS, VERSION} from '../support/release.ts';
import {launchedByTerraform, servePlugin} from '../terraform/plugin.ts';
import {methodsIn} from './methods.ts';
import {helmMajorServedBy} from './served.ts';

/** Set by the build. */
declare const BUNDLE_DIGEST: string;

const HELP = `Bowline ${VERSION}, a Kubernetes provider for Terraform and OpenTofu.

This is a plugin: Terraform starts it, and it does nothing when run by hand. To use it, write

  terraform {
    required_providers {
      kubernetes = { source = "${ADDRESS}" }
    }
  }

Options:
  --help     Print this text.
  --version  Print the version.
`;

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

const args = process.argv.slice(2);
if (args.includes('--help') || args.includes('-h')) process.stdout.write(HELP);
else if (args.includes('--version')) process.stdout.write(`${VERSION}\n`);
else if (launchedByTerraform()) {
  const major = helmMajorServedBy(process.env.BOWLINE_LAUNCHER);
  servePlugin(methodsIn(__dirname, BUNDLE_DIGEST, major)).catch((error: unknown) => {
    process.stderr.write(`Bowline cannot listen for Terraform: ${String(error)}\n`);
    process.exit(1);
  });
} else {
  process.stderr.write(HELP);
  process.exitCode = 1;
}
