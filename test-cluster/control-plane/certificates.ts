import {KeyObject, webcrypto} from 'node:crypto';
import * as x509 from '@peculiar/x509';

export interface KeyPair {
  cert: string;
  key: string;
}

const algorithm = {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256'};
const hour = 3_600_000;

const newKeys = () => webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
const pem = (key: webcrypto.CryptoKey) => KeyObject.from(key).export({type: 'sec1', format: 'pem'}).toString();

/** A fresh authority, a loopback serving certificate from it, and a key for service account tokens. */
export async function issueCertificates(): Promise<{authority: KeyPair; serving: KeyPair; tokenKey: string}> {
  const [authorityKeys, servingKeys, tokenKeys] = await Promise.all([newKeys(), newKeys(), newKeys()]);
  const common = {
    notBefore: new Date(Date.now() - hour),
    notAfter: new Date(Date.now() + 365 * 24 * hour),
    signingAlgorithm: algorithm,
  };
  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: 'CN=bowline-test-cluster',
    keys: authorityKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.digitalSignature, true),
      await x509.SubjectKeyIdentifierExtension.create(authorityKeys.publicKey),
    ],
  });
  const serving = await x509.X509CertificateGenerator.create({
    ...common,
    subject: 'CN=kube-apiserver',
    issuer: authority.subject,
    publicKey: servingKeys.publicKey,
    signingKey: authorityKeys.privateKey,
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      await x509.AuthorityKeyIdentifierExtension.create(authorityKeys.publicKey),
      new x509.SubjectAlternativeNameExtension([
        {type: 'ip', value: '127.0.0.1'},
        ...['localhost', 'kubernetes', 'kubernetes.default', 'kubernetes.default.svc'].map((value) => ({
          type: 'dns' as const,
          value,
        })),
      ]),
    ],
  });
  return {
    authority: {cert: `${authority.toString('pem')}\n`, key: pem(authorityKeys.privateKey)},
    serving: {cert: `${serving.toString('pem')}\n`, key: pem(servingKeys.privateKey)},
    tokenKey: pem(tokenKeys.privateKey),
  };
}
