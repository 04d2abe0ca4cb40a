import {mkdirSync, writeFileSync} from 'node:fs';
import {resolve} from 'node:path';
import {causeOf, note} from '../cli/report.ts';
import {PLATFORM} from '../provider/support/release.ts';
import {releaseFiles} from './release/archive.ts';
import {buildPackages} from './release/packages.ts';
import {platformsIn} from './release/whole.ts';

const directory = resolve(process.argv[2] ?? 'dist/release');

try {
  const platforms = platformsIn(process.env.WHOLE || PLATFORM);
  if (!platforms.length) throw new Error('"make dist" writes only whole packages. Name a platform in WHOLE.');
  const files = releaseFiles(await buildPackages(platforms, platforms));
  mkdirSync(directory, {recursive: true});
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(resolve(directory, name), content);
    console.log(resolve(directory, name));
  }
} catch (error) {
  note(causeOf(error));
  process.exitCode = 1;
}
