import * as x509 from '@peculiar/x509';
import {KeyObject, webcrypto} from 'node:crypto';
import {isIP} from 'node:net';

const ALGORITHM = {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256'};
const newKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

/** A throwaway authority, so that no key is kept in the repository. With a parent it is an intermediate. */
export async function newAuthority(name = 'test-ca', parent?: {name: string; keys: webcrypto.CryptoKeyPair}) {
  const keys = await newKeys();
  const root = await x509.X509CertificateGenerator.create({
    subject: `CN=${name}`,
    issuer: `CN=${parent?.name ?? name}`,
    publicKey: keys.publicKey,
    signingKey: (parent?.keys ?? keys).privateKey,
    signingAlgorithm: ALGORITHM,
    extensions: [new x509.BasicConstraintsExtension(true, undefined, true)],
  });
  async function issue(subject: string) {
    const {publicKey, privateKey} = await newKeys();
    const leaf = await x509.X509CertificateGenerator.create({
      subject: `CN=${subject}`,
      issuer: root.subject,
      publicKey,
      signingKey: keys.privateKey,
      signingAlgorithm: ALGORITHM,
      extensions: [new x509.SubjectAlternativeNameExtension([{type: isIP(subject) ? 'ip' : 'dns', value: subject}])],
    });
    const key = KeyObject.from(privateKey).export({type: 'pkcs8', format: 'pem'}).toString();
    return {cert: leaf.toString('pem'), key};
  }
  return {name, keys, ca: root.toString('pem'), issue};
}
