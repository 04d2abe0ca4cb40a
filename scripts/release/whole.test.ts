import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {join, posix} from 'node:path';
import test from 'ava';
import {create} from 'tar';
import {folder, serve} from '../../provider/kube/testing/server.ts';
import {sha256} from './archive.ts';
import {NOTICES_FILE} from './notices.ts';
import {PARTS} from './pins.ts';
import {platformsIn, wholePackage} from './whole.ts';

const small = {[NOTICES_FILE]: {content: Buffer.from('The libraries'), executable: false}};
const textOf = ({content}) => Buffer.from(content).toString();

/** Serves archives that are laid out as the makers' are, and gives the platform's parts with their checksums. */
async function makers(t, platform, nodeName, helmName) {
  const parts = PARTS[platform].filter(({source}) => 'url' in source);
  const [node, helm, kustomize] = parts.map(({title}) => title.split(' ')[1]);
  const nodeFolder = `node-v${node}-${nodeName}`;
  const layouts = {
    [`/dist/v${node}/${nodeFolder}.tar.gz`]: [
      `${nodeFolder}/bin/node`,
      `${nodeFolder}/bin/npm`,
      `${nodeFolder}/LICENSE`,
    ],
    [`/helm-v${helm}-${helmName}.tar.gz`]: [`${helmName}/helm`, `${helmName}/LICENSE`],
    [`/kubernetes-sigs/kustomize/releases/download/kustomize/v${kustomize}/kustomize_v${kustomize}_${platform}.tar.gz`]:
      ['kustomize'],
  };
  const archives = {};
  for (const [address, paths] of Object.entries(layouts)) {
    const cwd = folder(t, Object.fromEntries(paths.map((path) => [path, `this is ${path}`])));
    await create({cwd, file: join(cwd, 'archive'), gzip: true}, paths);
    archives[address] = readFileSync(join(cwd, 'archive'));
  }
  const {host, seen} = await serve(t, [
    (response, {path}) => response.writeHead(archives[path] ? 200 : 404).end(archives[path]),
  ]);
  const pinned = parts.map(({source: {url}, ...part}) => ({
    ...part,
    source: {url, sha256: sha256(archives[new URL(url).pathname])},
  }));
  return {pinned, archives, seen, options: {downloadBaseUrl: host, env: {BOWLINE_CACHE_DIR: folder(t, {})}}};
}

for (const [platform, nodeName, helmName] of [
  ['darwin_amd64', 'darwin-x64', 'darwin-amd64'],
  ['darwin_arm64', 'darwin-arm64', 'darwin-arm64'],
  ['linux_arm64', 'linux-arm64', 'linux-arm64'],
])
  test(`${platform} takes its programs and their notices from the makers, once`, async (t) => {
    const {pinned, seen, options} = await makers(t, platform, nodeName, helmName);
    const {[NOTICES_FILE]: notices, ...programs} = await wholePackage(small, pinned, options);
    t.deepEqual(Object.keys(programs), ['node', 'helm', 'kustomize']);
    for (const [name, file] of Object.entries(programs))
      t.deepEqual([posix.basename(textOf(file).replace('this is ', '')), file.executable], [name, true]);
    t.regex(
      textOf(notices),
      /^The libraries[^]*node-v.*\/LICENSE[^]*^Helm [^]*\/LICENSE[^]*^kustomize [^]*Apache License/m,
    );
    await wholePackage(small, pinned, options);
    t.is(seen.length, 3);
  });

for (const [title, spoil, message] of [
  [
    'an archive that differs',
    ({archives}) => Object.values(archives)[0].fill(0, 20, 30),
    /^Cannot get Node\.js .*: the checksum of node-v.*\.tar\.gz is \w{64}, not the pinned \w{64}\.$/,
  ],
  [
    'a file that differs',
    ({pinned}) => (pinned[0].files = {node: {...pinned[0].files.node, sha256: sha256('another')}}),
    /the checksum of .*bin\/node is \w{64}, not the pinned/,
  ],
  ['an archive that is gone', ({archives}) => delete archives[Object.keys(archives)[0]], /tar\.gz answered 404\.$/],
] as const)
  test(`${title} is refused, and not cached`, async (t) => {
    const setup = await makers(t, 'darwin_arm64', 'darwin-arm64', 'darwin-arm64');
    spoil(setup);
    await t.throwsAsync(wholePackage(small, setup.pinned, setup.options), {message});
    const cache = join(setup.options.env.BOWLINE_CACHE_DIR, 'programs');
    t.deepEqual(existsSync(cache) ? readdirSync(cache) : [], []);
  });

test('every file is pinned, by its own checksum or by that of its archive', (t) => {
  for (const {source, files} of Object.values(PARTS).flat())
    for (const file of Object.values(files)) t.regex(file.sha256 ?? source.sha256, /^[0-9a-f]{64}$/);
});

test('WHOLE is a list of platforms', (t) => {
  t.deepEqual(platformsIn('linux_arm64, darwin_arm64 linux_arm64'), ['darwin_arm64', 'linux_arm64']);
  t.deepEqual(platformsIn('none'), []);
  t.throws(() => platformsIn('windows_amd64'), {message: /no whole package for "windows_amd64"\. WHOLE takes darwin/});
});
