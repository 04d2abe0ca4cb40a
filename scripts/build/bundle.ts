import {createHash} from 'node:crypto';
import {join} from 'node:path';
import {build, type BuildOptions, type Plugin} from 'esbuild';

export const ROOT = join(import.meta.dirname, '..', '..');

const requiringFromBeside = (libraries: readonly string[]): Plugin => ({
  name: 'libraries',
  setup: (builder) =>
    builder.onResolve({filter: /^[\w-]+$/}, ({path}) =>
      libraries.includes(path) ? {path: `./${path}.cjs`, external: true} : undefined,
    ),
});

/** The provider as one CommonJS script. It lacks the libraries that are `apart`, and requires each as `<name>.cjs`. */
export const bundleProvider = (entry = 'provider/main.ts', apart: readonly string[] = []) =>
  bundle(join(ROOT, entry), [requiringFromBeside(apart)]);

export const bundleLibrary = (name: string): Promise<string> => bundle(name, []);

const bundle = (entry: string, plugins: Plugin[]): Promise<string> =>
  oneScript(entry, {
    absWorkingDir: ROOT,
    // A script that runs from a code cache has no loader for import().
    supported: {'dynamic-import': false},
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'eof',
    plugins,
  });

/** The script that listens for Terraform, and runs a bundle from its code cache. */
export function bundleStarter(script: string): Promise<string> {
  const digest = createHash('sha256').update(script).digest('hex').slice(0, 16);
  return oneScript(join(ROOT, 'provider/launch/start.ts'), {define: {BUNDLE_DIGEST: JSON.stringify(digest)}});
}

async function oneScript(entry: string, options: BuildOptions): Promise<string> {
  const common = {bundle: true, platform: 'node', format: 'cjs', target: 'node20', write: false} as const;
  const {outputFiles} = await build({...options, ...common, entryPoints: [entry]});
  return outputFiles.map(({text}) => text).join('');
}
