import {mkdirSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';

/** Replaces a folder with a chart of these files. Unless they say otherwise, it is "shop" 1.0.0. */
export function writeChart(folder: string, files: Record<string, string>): string {
  rmSync(folder, {recursive: true, force: true});
  for (const [name, text] of Object.entries({'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n', ...files})) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
