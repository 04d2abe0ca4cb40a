import {copyFile} from 'node:fs/promises';
import path from 'node:path';
import {cacheDirectory} from '../../provider/support/cache-directory.ts';
import {PLATFORM} from '../../provider/support/release.ts';
import {catalog, type ToolName} from './catalog.ts';
import {executablesIn, hasVersion, isExecutable} from './executables.ts';
import {checkedVersion, install, type InstallOptions} from './install.ts';

export interface ToolOptions extends InstallOptions {
  /** A series such as `1.5`, or one release. */
  version?: string;
}

/** The absolute path of a tool of the wanted version, installed into the cache if the machine has none. */
export async function resolveTool(name: ToolName, options: ToolOptions = {}): Promise<string> {
  const env = options.env ?? process.env;
  const tool = catalog[name];
  const version = checkedVersion(options.version ?? tool.defaultVersion(env));
  for (const file of [...executablesIn(env.BOWLINE_TOOLS_DIR, name), ...executablesIn(env.PATH, name)]) {
    if (await hasVersion(name, file, version)) return file;
  }

  const entry = path.join(cacheDirectory(env), 'tools', PLATFORM, `${name}-${version}`);
  const condaSpec = `${tool.condaPackage}=${version}`;
  await install(
    {
      title: `${name} ${version}`,
      entry,
      condaSpec,
      release: tool.release(version),
      async collect(tree, output) {
        const file = [path.join(tree, 'bin', name), path.join(tree, name)].find(isExecutable);
        if (!file || !(await hasVersion(name, file, version)))
          throw new Error(`it holds no working ${name} ${version}`);
        await copyFile(file, path.join(output, name));
      },
      advice: `Put it on PATH or in BOWLINE_TOOLS_DIR, or install micromamba, which can get ${condaSpec} from conda-forge.`,
    },
    options,
  );
  return path.join(entry, name);
}
