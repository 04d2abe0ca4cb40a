import {createHash} from 'node:crypto';
import {join} from 'node:path';
import {build, type BuildOptions, type Plugin} from 'esbuild';

export const ROOT = join(import.meta.dirname, '..', '..');

/** Stands a module in for `provider/launch/prebuilt.ts`. */
const replacingPrebuilt = (contents: string): Plugin => ({
  name: 'prebuilt',
  setup: (builder) => builder.onLoad({filter: /launch[\\/]prebuilt\.ts$/}, () => ({contents, loader: 'js'})),
});

const requiringFromBeside = (libraries: readonly string[]): Plugin => ({
  name: 'libraries',
  setup: (builder) =>
    builder.onResolve({filter: /^[\w-]+$/}, ({path}) =>
      libraries.includes(path) ? {path: `./${path}.cjs`, external: true} : undefined,
    ),
});

/**
 * The provider as one CommonJS script that exports `main`. `prebuilt` says where it finds its encoded schema. It lacks
 * the libraries that are `apart`, and requires each as `<name>.cjs`.
 */
export const bundleProvider = (prebuilt: string, entry = 'provider/main.ts', apart: readonly string[] = []) =>
  bundle(join(ROOT, entry), [replacingPrebuilt(prebuilt), requiringFromBeside(apart)]);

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

/** The script that runs a bundle from its code cache. */
export function bundleStarter(script: string): Promise<string> {
  const digest = createHash('sha256').update(script).digest('hex').slice(0, 16);
  return oneScript(join(ROOT, 'provider/launch/start.ts'), {define: {BUNDLE_DIGEST: JSON.stringify(digest)}});
}

async function oneScript(entry: string, options: BuildOptions): Promise<string> {
  const common = {bundle: true, platform: 'node', format: 'cjs', target: 'node20', write: false} as const;
  const {outputFiles} = await build({...options, ...common, entryPoints: [entry]});
  return outputFiles.map(({text}) => text).join('');
}
