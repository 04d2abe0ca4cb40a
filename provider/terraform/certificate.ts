import {generateKeyPairSync, randomBytes, sign} from 'node:crypto';

const YEAR = 365 * 24 * 3600 * 1000;
const SEQUENCE = 0x30;

function der(tag: number, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  const {length} = body;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const objectId = (hex: string) => der(0x06, Buffer.from(hex, 'hex'));

function time(milliseconds: number): Buffer {
  const digits = new Date(milliseconds).toISOString().replace(/\D/g, '').slice(0, 14);
  return digits < '2050' ? der(0x17, Buffer.from(`${digits.slice(2)}Z`)) : der(0x18, Buffer.from(`${digits}Z`));
}

/** A self-signed P-256 certificate for `localhost`, the name that Terraform verifies. It lives for one launch. */
export function handshakeCertificate(): {key: string; cert: string; der: Buffer} {
  const {publicKey, privateKey} = generateKeyPairSync('ec', {namedCurve: 'P-256'});
  const ecdsaWithSha256 = der(SEQUENCE, objectId('2a8648ce3d040302'));
  const commonName = der(SEQUENCE, der(0x31, der(SEQUENCE, objectId('550403'), der(0x0c, Buffer.from('localhost')))));
  const altName = der(SEQUENCE, objectId('551d11'), der(0x04, der(SEQUENCE, der(0x82, Buffer.from('localhost')))));
  const version3 = der(0xa0, der(0x02, Buffer.from([2])));
  const serial = der(0x02, Buffer.from([1]), randomBytes(12));
  const validity = der(SEQUENCE, time(Date.now() - YEAR), time(Date.now() + YEAR));
  const subjectKey = publicKey.export({type: 'spki', format: 'der'});
  const extensions = der(0xa3, der(SEQUENCE, altName));
  const body = der(
    SEQUENCE,
    version3,
    serial,
    ecdsaWithSha256,
    commonName,
    validity,
    commonName,
    subjectKey,
    extensions,
  );
  const signed = der(SEQUENCE, body, ecdsaWithSha256, der(0x03, Buffer.from([0]), sign('sha256', body, privateKey)));
  return {
    key: privateKey.export({type: 'sec1', format: 'pem'}).toString(),
    cert: `-----BEGIN CERTIFICATE-----\n${signed.toString('base64').replace(/.{64}(?!$)/g, '$&\n')}\n-----END CERTIFICATE-----\n`,
    der: signed,
  };
}
