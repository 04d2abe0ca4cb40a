import {resolve} from 'node:path';
import {PLATFORMS} from '../cli/install/portable.ts';
import {causeOf, note} from '../cli/report.ts';
import {buildPackages} from './release/packages.ts';
import {signingKey} from './release/signing.ts';
import {writeSite} from './release/site.ts';
import {platformsIn} from './release/whole.ts';

const directory = resolve(process.env.SITE || 'dist/site');

try {
  const whole = platformsIn(process.env.WHOLE || PLATFORMS.join());
  const key = signingKey(process.env.GPG_KEY);
  writeSite({directory, key, packages: await buildPackages(PLATFORMS, whole)});
  note(`Signed with the key ${key.id}`);
  console.log(directory);
} catch (error) {
  note(causeOf(error));
  process.exitCode = 1;
}
