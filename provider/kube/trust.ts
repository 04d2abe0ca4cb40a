import {readdirSync, readFileSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import tls from 'node:tls';

const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];
const SYSTEM_DIRECTORIES = ['/etc/ssl/certs', '/etc/pki/tls/certs'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

function contents(path: string | undefined): string[] {
  try {
    return path ? [readFileSync(path, 'utf8')] : [];
  } catch {
    return [];
  }
}

function filesIn(directory: string): string[] {
  try {
    return readdirSync(directory).map((name) => join(directory, name));
  } catch {
    return [];
  }
}

/**
 * The authorities to trust where the settings name none: Node's, the system's as a Go client finds them, and
 * NODE_EXTRA_CA_CERTS. Parsing them costs more than the rest of a launch, so it waits until they are needed.
 */
export function defaultAuthorities({SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS}: NodeJS.ProcessEnv): string[] {
  const bundle = (SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_BUNDLES).flatMap(contents).slice(0, 1);
  const files = (SSL_CERT_DIR ? SSL_CERT_DIR.split(delimiter) : SYSTEM_DIRECTORIES).flatMap(filesIn);
  // A system's directory repeats its bundle several times over.
  const others = new Set(files.flatMap(contents).flatMap((text) => text.match(CERTIFICATE) ?? []));
  for (const certificate of bundle[0]?.match(CERTIFICATE) ?? []) others.delete(certificate);
  return [...tls.rootCertificates, ...bundle, ...others, ...contents(NODE_EXTRA_CA_CERTS)];
}

/** As for a Go client, a chain may end at any of these certificates, self-signed or not. */
export const trusting = (ca: string[], certificate?: {cert: string; key: string}): tls.SecureContext =>
  tls.createSecureContext({ca, allowPartialTrustChain: true, ...certificate});
