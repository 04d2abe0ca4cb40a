import {spawnSync} from 'node:child_process';

export interface SigningKey {
  /** The long id, by which a registry names the key. */
  id: string;
  publicKey: string;
  /** A detached signature, in binary. */
  sign(content: Uint8Array | string): Buffer;
}

/** `name` is whatever gpg takes for a key: a fingerprint, an id or an address. */
export function signingKey(name: string | undefined, env = process.env): SigningKey {
  if (!name) throw new Error('Name the key to sign with: make release GPG_KEY=FINGERPRINT. "gpg -K" lists your keys.');
  const gpg = (args: string[], input?: Uint8Array | string) => {
    const result = spawnSync('gpg', ['--batch', '--no-armor', ...args], {env, input});
    if (result.error && 'code' in result.error && result.error.code === 'ENOENT')
      throw new Error('Cannot find gpg, which signs the release. Install GnuPG.');
    return result;
  };
  const records = gpg(['--with-colons', '--list-secret-keys', '--', name]).stdout.toString().split('\n');
  const ids = records.filter((record) => record.startsWith('sec:')).map((record) => record.split(':')[4]);
  const [id] = ids;
  if (!id) throw new Error(`gpg has no secret key "${name}". Set GPG_KEY to one that "gpg -K" lists.`);
  if (ids.length > 1) throw new Error(`"${name}" names several keys. Set GPG_KEY to one of ${ids.join(', ')}.`);
  return {
    id,
    publicKey: gpg(['--armor', '--export', id]).stdout.toString(),
    sign(content) {
      const {status, stdout, stderr} = gpg(['--no-textmode', '--local-user', id, '--detach-sign'], content);
      const cause = stderr.toString().trim().split('\n').at(-1);
      if (status !== 0)
        throw new Error(`Cannot sign with the key ${id}. Check that it is valid and unlocked (${cause}).`);
      return stdout;
    },
  };
}
