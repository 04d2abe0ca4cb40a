import {spawnSync} from 'node:child_process';
import {constants, copyFileSync, mkdirSync, renameSync, rmSync, symlinkSync} from 'node:fs';
import {dirname} from 'node:path';

/** With no environment, so that a library path which only this shell has cannot make the copy seem to work. */
const runs = (node: string) => spawnSync(node, ['-e', 'require("node:tls")'], {env: {}}).status === 0;

/** Gives the provider a Node of its own. A Node that needs libraries from its own folder is linked instead. */
export function keepNode(node: string, target: string): 'copied' | 'linked' {
  const draft = `${target}.${process.pid}`;
  mkdirSync(dirname(target), {recursive: true});
  try {
    copyFileSync(node, draft, constants.COPYFILE_FICLONE);
    const standsAlone = runs(draft);
    if (!standsAlone) {
      rmSync(draft);
      symlinkSync(node, draft);
    }
    // A rename, since a provider may be running from the old file.
    renameSync(draft, target);
    return standsAlone ? 'copied' : 'linked';
  } finally {
    rmSync(draft, {force: true});
  }
}
