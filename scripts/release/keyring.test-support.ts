import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';

/** A throwaway GnuPG home with a key for each address. */
export function newKeyring(...addresses: string[]) {
  const env = {GNUPGHOME: mkdtempSync(join(tmpdir(), 'gpg-'))};
  const call = (command: string, ...args: string[]) =>
    execFileSync(command, args, {env: {...process.env, ...env}, encoding: 'utf8', stdio: 'pipe'});
  const agent = Number(/^D (\d+)/m.exec(call('gpg-connect-agent', 'getinfo pid', '/bye'))![1]);
  for (const address of addresses)
    call('gpg', '--batch', '--passphrase', '', '--quick-generate-key', address, 'rsa2048', 'sign');
  return {
    env,
    exportTo: (file: string) => void call('gpg', '--batch', '--output', file, '--export-secret-keys'),
    remove() {
      process.kill(agent, 'SIGKILL');
      rmSync(env.GNUPGHOME, {recursive: true, force: true});
    },
  };
}
