// The rules of a chart's .helmignore.
import {basename} from 'node:path/posix';

const GLOB_PART = /\\.|\[\^?(?:\\.|[^\]])+\]|./gs;

function globPattern(glob: string): RegExp {
  const source = glob.replace(GLOB_PART, (part) => {
    if (part === '*' || part === '?') return part === '*' ? '[^/]*' : '[^/]';
    return part.length > 2 ? part : part.slice(-1).replace(/\W/, '\\$&');
  });
  return new RegExp(`^${source}$`);
}

/** Whether Helm leaves a path of the chart out. As in Helm, a rule with "!" ignores all that it does not match. */
export function ignoreRules(text: string): (path: string, isFolder: boolean) => boolean {
  const rules = [...text.split('\n'), 'templates/.?*']
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => {
      const glob = line.replace(/^!|\/$/g, '');
      const pattern = globPattern(glob.replace(/^\//, ''));
      return (path: string, isFolder: boolean) => {
        const matches = (isFolder || !line.endsWith('/')) && pattern.test(glob.includes('/') ? path : basename(path));
        return matches !== line.startsWith('!');
      };
    });
  return (path, isFolder) => rules.some((rule) => rule(path, isFolder));
}
