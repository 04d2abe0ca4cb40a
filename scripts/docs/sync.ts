import {existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';

type Pages = ReadonlyMap<string, string>;

/** These folders hold written pages beside generated ones. */
const HAND_WRITTEN = ['.', 'guides'];

/** The pages that are missing or differ, and the files in generated folders that are no page any more. */
export function stalePages(docs: string, pages: Pages): string[] {
  const folders = [...new Set([...pages.keys()].map(dirname))].filter((name) => !HAND_WRITTEN.includes(name));
  const present = folders
    .filter((folder) => existsSync(join(docs, folder)))
    .flatMap((folder) => readdirSync(join(docs, folder)).map((file) => `${folder}/${file}`));
  const textOf = (path: string) => (existsSync(join(docs, path)) ? readFileSync(join(docs, path), 'utf8') : undefined);
  return [...new Set([...pages.keys(), ...present])].filter((path) => textOf(path) !== pages.get(path));
}

export function writePages(docs: string, pages: Pages): void {
  for (const path of stalePages(docs, pages)) {
    const [file, text] = [join(docs, path), pages.get(path)];
    mkdirSync(dirname(file), {recursive: true});
    if (text === undefined) rmSync(file);
    else writeFileSync(file, text);
  }
}
