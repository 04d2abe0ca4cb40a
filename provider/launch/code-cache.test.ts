// Each launch is a process of its own, as V8 remembers what it has compiled.
import {execFileSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import test from 'ava';
import {bundleProvider} from '../../scripts/build/bundle.ts';

const cache = await bundleProvider('provider/launch/code-cache.ts');

function machine(t) {
  const root = mkdtempSync(join(tmpdir(), 'bowline-code-cache-'));
  t.teardown(() => rmSync(root, {recursive: true}));
  const directory = join(root, 'code');
  const names = () => readdirSync(directory).sort();

  /** Builds a package that prints its name, and returns what launches it. */
  function build(name) {
    const functions = Array.from({length: 300}, (_, i) => `exports.f${i} = (a) => [a, ${i}].map(String).join();`);
    const bundle = `const {exports} = module; ${functions.join('\n')} exports.main = () => console.log('${name}');`;
    mkdirSync(join(root, name));
    writeFileSync(join(root, name, 'provider.cjs'), bundle);
    const start = `module.exports.requireWithCache(__dirname + '/provider.cjs', '${name.repeat(16)}').main()`;
    writeFileSync(join(root, name, 'start.cjs'), `${cache}\n${start}`);
    return ({flags = [], env = {BOWLINE_CACHE_DIR: root}} = {}) => {
      const printed = execFileSync(process.execPath, [...flags, join(root, name, 'start.cjs')], {
        env,
        encoding: 'utf8',
      });
      t.is(printed, `${name}\n`);
    };
  }

  // An entry is written by renaming, which gives it another inode.
  return {root, directory, names, build, inodes: () => names().map((name) => statSync(join(directory, name)).ino)};
}

const overwrite = (change) => (entry) => writeFileSync(entry, change(readFileSync(entry)));

for (const [fault, cause] of Object.entries({
  'zeroed behind its header': overwrite((bytes) => bytes.fill(0, 4096)),
  'wrong by one bit': overwrite((bytes) => bytes.map((byte, i) => (i === 5000 ? byte ^ 1 : byte))),
  truncated: overwrite((bytes) => bytes.subarray(0, 5000)),
  empty: overwrite(() => ''),
  'rejected by V8': (entry, launch) => (rmSync(entry), launch({flags: ['--no-opt']})),
})) {
  test(`an entry that is ${fault} is rewritten whole, and then used`, (t) => {
    const {directory, names, build, inodes} = machine(t);
    const launch = build('a');
    launch();
    const entry = join(directory, names()[0]);
    const {size} = statSync(entry);
    cause(entry, launch);
    const faulty = inodes();
    launch();
    const healed = inodes();
    t.notDeepEqual(healed, faulty);
    t.true(statSync(entry).size > size * 0.9, 'it holds the inner functions too');
    launch();
    t.deepEqual(inodes(), healed);
  });
}

test('two builds that are used in turn keep their entries', (t) => {
  const {build, inodes} = machine(t);
  const launches = [build('a'), build('b')];
  for (const launch of launches) launch();
  const written = inodes();
  t.is(written.length, 2);
  for (const launch of launches) {
    launch();
    t.deepEqual(inodes(), written);
  }
});

test('a new entry drops all but the eight most recently used, and no other file', (t) => {
  const {directory, names, build} = machine(t);
  const writtenOnDay = (name, day) => utimesSync(join(directory, name), day * 86_400, day * 86_400);
  const launchOldest = build('a');
  launchOldest();
  const [oldest] = names();
  writtenOnDay(oldest, 1);
  const unused = Array.from({length: 9}, (_, i) => `${String(i).repeat(16)}-v20.1.0-x64`);
  ['notes.txt', `${unused[0]}.4242`, ...unused].forEach((name, i) => {
    writeFileSync(join(directory, name), '');
    writtenOnDay(name, 2 + i);
  });
  launchOldest();
  const before = names();
  build('b')();
  t.deepEqual(
    before.filter((name) => !names().includes(name)),
    [unused[0], `${unused[0]}.4242`, unused[1], unused[2]],
  );
});

test('the provider starts where no cache can be kept', (t) => {
  const {root, directory, build} = machine(t);
  const launch = build('a');
  launch({env: {}});
  writeFileSync(directory, 'a file');
  launch({env: {BOWLINE_CACHE_DIR: root}});
});
