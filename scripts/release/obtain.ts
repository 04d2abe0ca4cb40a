// Gets one part of the whole package from where it is pinned. Only what has the pinned checksum enters the cache.
import {mkdirSync, readdirSync, readFileSync, statSync, writeFileSync} from 'node:fs';
import {join, posix} from 'node:path';
import {extract} from 'tar';
import {causeOf} from '../../cli/report.ts';
import {cacheDirectory} from '../../provider/support/cache-directory.ts';
import {digest} from '../../provider/support/digest.ts';
import {fillOnce} from '../../test-cluster/tools/cache.ts';
import {condaInstall} from '../../test-cluster/tools/conda.ts';
import {get} from '../../test-cluster/tools/download.ts';
import {execute} from '../../test-cluster/tools/executables.ts';
import type {InstallOptions} from '../../test-cluster/tools/install.ts';
import {sha256} from './archive.ts';
import type {Part} from './pins.ts';

export interface Obtained {
  /** Holds the part's files, under their names in the whole package. */
  folder: string;
  licences: string[];
}

function verified(content: Buffer, name: string, pinned: string | undefined): Buffer {
  const actual = pinned && sha256(content);
  if (actual !== pinned) throw new Error(`the checksum of ${name} is ${actual}, not the pinned ${pinned}`);
  return content;
}

/** Returns the folder in which the source lies unpacked. */
async function unpack({source, files, licences}: Part, scratch: string, options: InstallOptions): Promise<string> {
  const env = options.env ?? process.env;
  if ('conda' in source) {
    // The machine that releases need not be able to run it.
    const target = {CONDA_SUBDIR: source.subdir, CONDA_OVERRIDE_GLIBC: '2.34'};
    const prefix = await condaInstall(source.conda, scratch, {...env, ...target});
    const record = readFileSync(join(prefix, 'conda-meta', `${source.conda.replaceAll('=', '-')}.json`), 'utf8');
    // Unlike the prefix, this has the licences too.
    return (JSON.parse(record) as {extracted_package_dir: string}).extracted_package_dir;
  }
  let archive = join(scratch, 'archive');
  if ('npm' in source) {
    const {stdout} = await execute('npm', ['pack', '--loglevel=error', source.npm], {cwd: scratch, env});
    archive = join(scratch, stdout.trim());
  } else {
    const content = await get(source.url, options.downloadBaseUrl);
    writeFileSync(archive, verified(content, posix.basename(source.url), source.sha256));
  }
  await extract({file: archive, cwd: scratch}, [...Object.values(files).map(({path}) => path), ...licences]);
  return scratch;
}

const textsIn = (path: string): string[] =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .sort()
        .flatMap((name) => textsIn(join(path, name)))
    : [readFileSync(path, 'utf8')];

export async function obtain(part: Part, options: InstallOptions = {}): Promise<Obtained> {
  const {title, source, files, licences} = part;
  const entry = join(cacheDirectory(options.env ?? process.env), 'programs', digest([source, files, licences], 32));
  await fillOnce(entry, async (output, scratch) => {
    const from =
      'url' in source ? 'its makers' : 'npm' in source ? `npm (${source.npm})` : `conda-forge (${source.conda})`;
    options.onProgress?.(`Getting ${title} from ${from}`);
    try {
      const tree = await unpack(part, scratch, options);
      mkdirSync(join(output, 'files'));
      for (const [name, {path, sha256: pinned}] of Object.entries(files))
        writeFileSync(join(output, 'files', name), verified(readFileSync(join(tree, path)), path, pinned), {
          mode: 0o755,
        });
      const texts = new Set(licences.flatMap((path) => textsIn(join(tree, path))));
      writeFileSync(join(output, 'licences.json'), JSON.stringify([...texts]));
    } catch (cause) {
      throw new Error(`Cannot get ${title}: ${causeOf(cause).replace(/\.?\s*$/, '.')}`, {cause});
    }
  });
  return {
    folder: join(entry, 'files'),
    licences: JSON.parse(readFileSync(join(entry, 'licences.json'), 'utf8')) as string[],
  };
}
