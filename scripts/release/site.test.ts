import {existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import test from 'ava';
import {zipSync} from 'fflate';
import {PLATFORMS, zipName} from '../../cli/install/portable.ts';
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import {newKeyring} from './keyring.test-support.ts';
import {signingKey} from './signing.ts';
import {writeSite} from './site.ts';

const keyring = newKeyring('one@example.com', 'two@example.com');
test.after.always(keyring.remove);
const env = {...process.env, ...keyring.env};
const zipOf = (text: string) => zipSync({program: Buffer.from(text)});
const packagesOf = (text: string, whole = '') =>
  PLATFORMS.map((platform) => ({
    platform,
    isWhole: platform === whole,
    zip: zipOf(platform === whole ? 'whole' : text),
  }));
const [VERSIONS, INDEX] = ['v1/providers/bowline/kubernetes/versions', `mirror/${ADDRESS}/index.json`];

function siteWith(t, files = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'bowline-site-'));
  t.teardown(() => rmSync(directory, {recursive: true}));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), {recursive: true});
    writeFileSync(join(directory, path), content);
  }
  const read = (path: string) => JSON.parse(readFileSync(join(directory, path), 'utf8'));
  return {directory, read, key: signingKey('one@example.com', env), packages: packagesOf('script')};
}

for (const [title, name, environment, message] of [
  ['no key', '', env, /^Name the key to sign with: make release GPG_KEY=/],
  ['an unknown key', '--three', env, /^gpg has no secret key "--three"\. Set GPG_KEY/],
  ['a name that fits two keys', 'example.com', env, /names several keys\. Set GPG_KEY to one of \w{16}, \w{16}\.$/],
  ['a machine without gpg', 'one@example.com', {PATH: keyring.env.GNUPGHOME}, /^Cannot find gpg.* Install GnuPG\.$/],
] as const)
  test(`${title} is refused`, (t) => void t.throws(() => signingKey(name, environment), {message}));

test('the registry warns of the platforms that have the small package', (t) => {
  const site = siteWith(t);
  writeSite({...site, packages: packagesOf('script', 'linux_arm64')});
  t.regex(site.read(VERSIONS).warnings[0], /needs Node 20 or later on darwin_amd64, darwin_arm64, linux_amd64\.$/);
});

test("earlier versions and the host's other services stay on offer, also after a second run", (t) => {
  const site = siteWith(t, {
    [VERSIONS]: '{"versions": [{"version": "0.0.9"}]}',
    [INDEX]: '{"versions": {"0.0.9": {}}}',
    '.well-known/terraform.json': '{"modules.v1": "/modules/"}',
  });
  writeSite(site);
  writeSite(site);
  const listed = site.read(VERSIONS).versions.map(({version}) => version);
  t.deepEqual([listed, Object.keys(site.read(INDEX).versions)], Array(2).fill(['0.0.9', VERSION]));
  t.deepEqual(Object.keys(site.read('.well-known/terraform.json')), ['modules.v1', 'providers.v1']);
});

test('another build of a released version is refused', (t) => {
  const site = siteWith(t);
  writeSite(site);
  t.throws(() => writeSite({...site, packages: packagesOf('changed')}), {
    message: /holds another build.*Raise the version/,
  });
  t.true(
    readFileSync(join(site.directory, 'packages', VERSION, zipName(VERSION, 'linux_amd64'))).equals(
      site.packages[0].zip,
    ),
  );
});

for (const [title, files, message] of [
  ['a list of versions cannot be read', {[INDEX]: '<html>'}, /index\.json is not valid JSON/],
  [
    'the host has another registry',
    {'.well-known/terraform.json': '{"providers.v1": "/api/"}'},
    /another provider reg/,
  ],
] as const) {
  test(`nothing is written if ${title}`, (t) => {
    const site = siteWith(t, files);
    t.throws(() => writeSite(site), {message});
    t.false(existsSync(join(site.directory, 'packages')));
  });
}
