import {resolve} from 'node:path';
import {zipPackage} from '../cli/install/portable.ts';
import {withScratch} from '../cli/programs.ts';
import {causeOf, note} from '../cli/report.ts';
import {buildPortablePackage} from './release/command.ts';
import {signingKey} from './release/signing.ts';
import {executablesFolder, writeSite} from './release/site.ts';

const directory = resolve(process.env.SITE || 'dist/site');

try {
  const executables = executablesFolder(process.env.EXECUTABLES);
  const key = signingKey(process.env.GPG_KEY);
  note('Building the portable package');
  const portable = await withScratch(async (scratch) => {
    await buildPortablePackage(scratch.directory);
    return zipPackage(scratch.directory);
  });
  for (const {platform, needsNode} of writeSite({directory, key, portable, executables}))
    note(`${platform}: ${needsNode ? 'the portable package, which needs Node' : `the executable in ${executables}`}`);
  note(`Signed with the key ${key.id}`);
  console.log(directory);
} catch (error) {
  note(causeOf(error));
  process.exitCode = 1;
}
