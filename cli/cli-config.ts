// The user's CLI configuration as one file, with a dev_overrides entry added. Naming a file in TF_CLI_CONFIG_FILE
// turns all others off, among them the one that holds the tokens of `terraform login`.
import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {readText} from '../provider/kube/files.ts';
import {isObject, type Json, type JsonObject} from '../provider/support/json.ts';

/** Comments, strings, heredocs, words and braces, in the version of HCL that CLI configurations have. */
const TOKEN = /#.*|\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"|<<-?(\w+)\r?\n[^]*?^\s*\1\r?$|[\w.-]+|[{}]/gm;

/** The files that the CLI would read, in its order. */
export function configFiles(cli: 'terraform' | 'tofu', home: string, env: NodeJS.ProcessEnv): string[] {
  const named = env.TF_CLI_CONFIG_FILE || env.TERRAFORM_CONFIG;
  if (named) return [named].filter(existsSync);
  const xdg = cli === 'tofu' && env.XDG_CONFIG_HOME ? [join(env.XDG_CONFIG_HOME, 'opentofu')] : [];
  const main = [
    ...(cli === 'tofu' ? [join(home, '.tofurc')] : []),
    join(home, '.terraformrc'),
    ...xdg.map((folder) => join(folder, 'tofurc')),
  ].find(existsSync);
  const folder = [join(home, '.terraform.d'), ...xdg].find(existsSync);
  const more = folder ? readdirSync(folder).map((file) => join(folder, file)) : [];
  return [...(main ? [main] : []), ...more.filter((file) => /\.tfrc(\.json)?$/.test(file)).sort()];
}

/** HCL would not read escapes after `${`. */
const quoted = (text: string) => JSON.stringify(text).replaceAll('${', '\\u0024{');

function hclEntry(key: string, value: Json | undefined): string {
  if (isObject(value)) return `${quoted(key)} {\n${hclBody(value)}}\n`;
  if (Array.isArray(value) && value.some(isObject)) return value.map((item) => hclEntry(key, item)).join('');
  const literal = (item: Json) => (typeof item === 'string' ? quoted(item) : String(item));
  if (value == null) return '';
  return `${quoted(key)} = ${Array.isArray(value) ? `[${value.map(literal).join(', ')}]` : literal(value)}\n`;
}

const hclBody = (object: JsonObject): string =>
  Object.entries(object)
    .map(([key, value]) => hclEntry(key, value))
    .join('');

export function readAsHcl(file: string): string {
  const text = readText(file, 'the CLI configuration');
  if (!text.trimStart().startsWith('{')) return text;
  try {
    return hclBody(JSON.parse(text) as JsonObject);
  } catch {
    // The parser's message would quote the file, which holds tokens.
    throw new Error(`The CLI configuration ${file} is not valid JSON. Correct it, or move it away.`);
  }
}

/** Overrides must come before the methods of installation, and the last one for an address wins. */
function placeForOverride(settings: string): number | undefined {
  let [depth, block] = [0, ''];
  for (const {0: token, index} of settings.matchAll(TOKEN)) {
    if (/^(#|\/[/*])/.test(token)) continue;
    const word = token.replaceAll('"', '');
    if (depth === 1 && block === 'provider_installation' && !['dev_overrides', '{'].includes(word)) return index;
    if (token === '{') depth++;
    else if (token === '}') depth--;
    else if (depth === 0) block = word;
  }
  return undefined;
}

/** `packages` has the directory for each address. */
export function withOverride(settings: string, packages: Record<string, string>): string {
  const override = hclEntry('dev_overrides', packages);
  const at = placeForOverride(settings);
  if (at === undefined) return `${settings}\nprovider_installation {\n${override}}\n`;
  return `${settings.slice(0, at)}\n${override}${settings.slice(at)}`;
}
