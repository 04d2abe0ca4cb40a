// The provider as one file: a copy of the running Node with the bundle injected.
import {execFileSync} from 'node:child_process';
import {chmodSync, copyFileSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {provider} from '../../provider/main.ts';
import {VERSION} from '../../provider/support/release.ts';
import {describe} from '../../provider/terraform/describe.ts';
import {bundleProvider, ROOT} from '../build/bundle.ts';

const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';
const FROM_ASSETS = `export const prebuilt = (method) => Buffer.from(require('node:sea').getRawAsset(method));`;

const run = (command: string, ...args: string[]) => execFileSync(command, args, {stdio: 'pipe', encoding: 'utf8'});

async function writeBlob(scratch: string): Promise<string> {
  const [bundle, description] = await Promise.all([bundleProvider(FROM_ASSETS), describe(provider)]);
  const files = {
    ...description,
    'main.cjs': `var module = {};\n${bundle}\nmodule.exports.main(process.argv.slice(2));`,
  };
  const settings = {
    main: 'main.cjs',
    output: 'blob',
    useCodeCache: true,
    disableExperimentalSEAWarning: true,
    assets: Object.fromEntries(Object.keys(description).map((method) => [method, method])),
  };
  for (const [name, content] of Object.entries({...files, 'sea.json': JSON.stringify(settings)}))
    writeFileSync(join(scratch, name), content);
  execFileSync(process.execPath, ['--experimental-sea-config', 'sea.json'], {cwd: scratch, stdio: 'pipe'});
  return join(scratch, settings.output);
}

export async function buildExecutable(file: string): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'bowline-sea-'));
  const isMac = process.platform === 'darwin';
  try {
    copyFileSync(process.execPath, file);
    chmodSync(file, 0o755);
    requireStandalone(file);
    const blob = await writeBlob(scratch);
    if (isMac) run('codesign', '--remove-signature', file);
    const options = ['--sentinel-fuse', FUSE, ...(isMac ? ['--macho-segment-name', 'NODE_SEA'] : [])];
    run(process.execPath, join(ROOT, 'node_modules/postject/dist/cli.js'), file, 'NODE_SEA_BLOB', blob, ...options);
    if (isMac) run('codesign', '--sign', '-', file);
    if (run(file, '--version').trim() !== VERSION) throw new Error(`${file} was built but does not run the provider.`);
  } finally {
    rmSync(scratch, {recursive: true, force: true});
  }
}

function requireStandalone(copy: string): void {
  try {
    execFileSync(copy, ['-e', 'require("node:sea").getRawAsset.name'], {stdio: 'pipe', env: {}});
  } catch (cause) {
    const need = 'an official build of Node 20.12 or later, whose binary runs when copied';
    throw new Error(`A single executable needs ${need}. ${process.execPath} is not one.`, {cause});
  }
}
