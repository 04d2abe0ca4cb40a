// The `manifest` and `manifests` of a rendered chart, with the same text as hashicorp/helm gives.
import {Problem} from '../../provider/terraform/diagnostics.ts';

const fileOf = (document: string) => /# Source: [^/]+\/(.+)/.exec(document)?.[1];

/** Go's patterns: `*` and `?` stay within a folder, and brackets are a class. */
function matcher(pattern: string, index: number): RegExp {
  const source = pattern.replace(/\[[^\]]+\]|\\.|[^]/g, (part) => {
    if (part === '*' || part === '?') return part === '*' ? '[^/]*' : '[^/]';
    return part.length > 2 ? part : part.slice(-1).replace(/[^\w/]/, '\\$&');
  });
  try {
    return new RegExp(`^${source}$`);
  } catch {
    throw new Problem('Invalid value', `show_only[${index}] is no pattern of files.`, ['show_only', index]);
  }
}

export function textsOfDocuments(documents: readonly string[], showOnly: readonly string[]) {
  const all = documents.map((text, i) => ({text: `---\n${text}\n`, file: fileOf(text), place: String(i)}));
  const picked = showOnly.flatMap((pattern, i) => {
    if (!pattern) return [];
    const found = all.filter(({file}) => file && matcher(pattern, i).test(file));
    if (found.length) return found;
    throw new Problem('No such template', `The chart renders nothing from "${pattern}".`, ['show_only', i]);
  });
  // hashicorp/helm sorts the places as text, so the eleventh document comes third.
  const shown = (picked.length ? picked : all).toSorted(
    (a, b) => Number(a.place > b.place) - Number(a.place < b.place),
  );
  const byFile = new Map<string, string>();
  for (const {file = '', text} of shown) byFile.set(file, (byFile.get(file) ?? '') + text);
  return {manifest: shown.map(({text}) => text).join(''), manifests: Object.fromEntries(byFile)};
}
