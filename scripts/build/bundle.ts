import {createHash} from 'node:crypto';
import {join} from 'node:path';
import {build, type Plugin} from 'esbuild';

export const ROOT = join(import.meta.dirname, '..', '..');

/** Stands a module in for `provider/launch/prebuilt.ts`. */
const replacingPrebuilt = (contents: string): Plugin => ({
  name: 'prebuilt',
  setup: (builder) => builder.onLoad({filter: /launch[\\/]prebuilt\.ts$/}, () => ({contents, loader: 'js'})),
});

/** The whole provider as one CommonJS script that exports `main`. `prebuilt` says where it finds its encoded schema. */
export async function bundleProvider(prebuilt: string, entry = 'provider/main.ts'): Promise<string> {
  const {outputFiles} = await build({
    entryPoints: [join(ROOT, entry)],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    // A script that runs from a code cache has no loader for import().
    supported: {'dynamic-import': false},
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'eof',
    write: false,
    plugins: [replacingPrebuilt(prebuilt)],
  });
  return outputFiles.map(({text}) => text).join('');
}

/** The script that runs a bundle from its code cache. */
export async function bundleStarter(bundle: string): Promise<string> {
  const digest = createHash('sha256').update(bundle).digest('hex').slice(0, 16);
  const {outputFiles} = await build({
    entryPoints: [join(ROOT, 'provider/launch/start.ts')],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    define: {BUNDLE_DIGEST: JSON.stringify(digest)},
    write: false,
  });
  return outputFiles.map(({text}) => text).join('');
}
