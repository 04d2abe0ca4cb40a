import {readFileSync} from 'node:fs';
import tls from 'node:tls';

const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

function contents(path: string | undefined): string[] {
  try {
    return path ? [readFileSync(path, 'utf8')] : [];
  } catch {
    return [];
  }
}

/**
 * The authorities to trust where the settings name none: Node's, the system's as a Go client finds them, and
 * NODE_EXTRA_CA_CERTS. Parsing them costs more than the rest of a launch, so it waits until they are needed.
 */
export function defaultAuthorities({SSL_CERT_FILE, NODE_EXTRA_CA_CERTS} = process.env): string[] {
  const system = (SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_BUNDLES).flatMap(contents).slice(0, 1);
  return [...tls.rootCertificates, ...system, ...contents(NODE_EXTRA_CA_CERTS)];
}
