import * as x509 from '@peculiar/x509';
import {KeyObject, webcrypto} from 'node:crypto';
import {isIP} from 'node:net';

const ALGORITHM = {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256'};
const newKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

/** A throwaway authority, so that no key is kept in the repository. */
export async function newAuthority(name = 'test-ca') {
  const keys = await newKeys();
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=${name}`,
    keys,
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
  return {ca: root.toString('pem'), issue};
}
