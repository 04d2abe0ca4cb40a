import {mkdtempSync} from 'node:fs';
import {join} from 'node:path';
import {buildCommand} from '../../../scripts/release/command.ts';
import {fillOnce} from '../../../test-cluster/tools/cache.ts';
import {run, type Finished, type RunOptions} from '../../../test-cluster/tools/run.ts';
import {cleanEnvironment} from '../../../test-cluster/tools/terraform.ts';
import {scratch} from '../../harness/environment.ts';
import type {Scenario} from '../../harness/index.ts';

export const temporary = (name: string): string => mkdtempSync(join(scratch, `${name}-`));

/** Built once for all test files. */
async function command(): Promise<string> {
  const folder = join(scratch, 'command');
  await fillOnce(folder, async (output) => void (await buildCommand(output)));
  return join(folder, 'bowline.cjs');
}

/** Runs the built `bowline` command. */
export const bowline = async (args: readonly string[], options: RunOptions = {}): Promise<Finished> =>
  run(process.execPath, [await command(), ...args], {env: cleanEnvironment(), ...options});

/** The output of a command that has to succeed. */
export async function succeeding(finishing: Promise<Finished>): Promise<string> {
  const {code, stdout, stderr} = await finishing;
  if (code) throw new Error(`A command ended with ${code}:\n${stderr}${stdout}`);
  return stdout;
}

/** Applies an object with nothing on PATH, so that the provider cannot lean on this machine's Node. */
export async function appliesWithoutNode(s: Scenario): Promise<void> {
  s.tf.env.PATH = temporary('path');
  delete s.tf.env.BOWLINE_NODE;
  await s.apply(`resource "kubernetes_config_map_v1" "proof" {\n${s.meta('proof')}\ndata = { works = "yes" }\n}`);
  const proof = await s.kube.get('ConfigMap', 'proof');
  s.t.deepEqual(proof.data, {works: 'yes'});
  s.t.regex(String(proof.metadata.managedFields?.[0]?.manager), /^bowline/);
}
