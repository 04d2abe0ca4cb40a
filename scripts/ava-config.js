// What both ava configurations share. The tests are compiled once, since under tsx each file's process would spend
// longer on loading the source than most spend on their tests.
import {mkdirSync, mkdtempSync, rmSync} from 'node:fs';
import {readFile} from 'node:fs/promises';
import {dirname} from 'node:path';
import {pathToFileURL} from 'node:url';
import {build} from 'esbuild';
import glob from 'fast-glob';

const FILE_TIME = 'scripts/file-time';

/** Compiled code finds examples and scripts from where its source is. */
const placeOfSource = {
  name: 'place of source',
  setup: (builder) =>
    builder.onLoad({filter: /\.ts$/}, async ({path}) => {
      const place = JSON.stringify({url: pathToFileURL(path), dirname: dirname(path)});
      return {contents: (await readFile(path, 'utf8')).replaceAll('import.meta', place), loader: 'ts'};
    }),
};

export async function avaConfig(files, settings) {
  mkdirSync('.cache', {recursive: true});
  const outdir = mkdtempSync('.cache/tests-');
  process.on('exit', () => rmSync(outdir, {recursive: true, force: true}));
  await build({
    entryPoints: [...(await glob(files, {ignore: ['**/node_modules']})), `${FILE_TIME}.ts`],
    outdir,
    outbase: '.',
    bundle: true,
    splitting: true,
    sourcemap: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
    banner: {
      js: "import {createRequire as requireFrom} from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    plugins: [placeOfSource],
  });
  return {
    files,
    typescript: {compile: false, extensions: ['ts'], rewritePaths: {'./': `${outdir}/`}},
    require: [`./${outdir}/${FILE_TIME}.js`],
    workerThreads: false,
    ...settings,
  };
}
