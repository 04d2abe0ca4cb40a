import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {basename, join} from 'node:path';
import {ADDRESS} from '../../../provider/support/release.ts';
import {buildRelease} from '../../../scripts/release/archive.ts';
import {mirrorSettings} from '../../harness/cli.ts';
import {scenario} from '../../harness/index.ts';
import {appliesWithoutNode, temporary} from './support.ts';

scenario('the release zip applies with no Node, and its checksums hold', async (s) => {
  const mirror = temporary('release');
  const [zip, manifest, sums] = await buildRelease(join(mirror, ADDRESS));
  const line = (file) => `${createHash('sha256').update(readFileSync(file)).digest('hex')}  ${basename(file)}\n`;
  s.t.is(readFileSync(sums, 'utf8'), line(zip) + line(manifest));
  s.t.deepEqual(JSON.parse(readFileSync(manifest, 'utf8')).metadata.protocol_versions, ['6.0']);

  s.tf.write('cli.tfrc', mirrorSettings(mirror));
  s.tf.env.HOME = temporary('home');
  await appliesWithoutNode(s);
});
