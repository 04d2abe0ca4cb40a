// From TypeScript sources to the tarball. npm would link a folder, and Node would then miss the app's own CDK.
import {mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {dirname, join} from 'node:path';
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import type {Scratch} from '../programs.ts';
import type {Generator} from './generators.ts';
import type {Flavour} from './toolchain.ts';

/** Writes JavaScript and declarations to `package/lib`. */
export async function compile(sources: string, {peers, toolchain}: Generator, scratch: Scratch): Promise<void> {
  // The types of most getters are inferred from the CDK's.
  mkdirSync(join(scratch.directory, 'node_modules'));
  for (const {name, directory} of peers) symlinkSync(directory, join(scratch.directory, 'node_modules', name));
  writeFileSync(join(scratch.directory, 'package.json'), '{"type": "commonjs"}');
  const compilerOptions = {
    module: 'node20',
    strict: true,
    declaration: true,
    noCheck: true,
    // Otherwise the type of every property access is worked out, in case it is a const enum.
    isolatedModules: true,
    types: [],
    // The generated classes declare fields that their base class has already set.
    useDefineForClassFields: false,
    rootDir: '.',
    outDir: join(scratch.directory, 'package/lib'),
  };
  writeFileSync(join(sources, 'tsconfig.json'), JSON.stringify({compilerOptions}));
  // For these million lines, tsc takes three times the time and the memory. It is started without its package's script,
  // and killed outright, since it would go on after an interrupt.
  const compiler = `@typescript/native-preview-${process.platform}-${process.arch}/package.json`;
  const wrapper = createRequire(join(toolchain, 'package.json')).resolve('@typescript/native-preview/package.json');
  await scratch.must(join(dirname(createRequire(wrapper).resolve(compiler)), 'lib/tsgo'), ['--project', sources], {
    killSignal: 'SIGKILL',
  });
}

/** Returns the tarball's path. */
export async function pack(flavour: Flavour, {peers}: Generator, {directory, must}: Scratch): Promise<string> {
  const module = (path: string) => ({types: `./lib/${path}index.d.ts`, default: `./lib/${path}index.js`});
  const manifest = {
    name: `bowline-${flavour}`,
    version: VERSION,
    description: `Constructs for the Terraform provider ${ADDRESS}`,
    type: 'commonjs',
    main: 'lib/index.js',
    types: 'lib/index.d.ts',
    exports: {'.': module(''), './lib/*': module('*/')},
    peerDependencies: Object.fromEntries(peers.map(({name, version}) => [name, `^${version}`])),
  };
  writeFileSync(join(directory, 'package/package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  // npm fixes times and owners, so the same input gives the checksum that an app's lock file has.
  await must('npm', ['pack', './package', '--pack-destination=.', '--loglevel=error', '--no-update-notifier'], {
    cwd: directory,
  });
  return join(directory, `bowline-${flavour}-${VERSION}.tgz`);
}
