// A scenario whose hashicorp/helm is the real one or Bowline, in turn.
import {mkdtempSync} from 'node:fs';
import {delimiter, dirname, join} from 'node:path';
import {copyAs} from '../../../cli/install/stand-in.ts';
import {PLATFORM} from '../../../provider/support/release.ts';
import {resolveProvider} from '../../../test-cluster/tools/index.ts';
import {mirrorSettings} from '../../../test-cluster/tools/terraform.ts';
import {mirror, packageInMirror, scratch} from '../../harness/environment.ts';
import type {Scenario} from '../../harness/index.ts';
import {setUp} from '../helm/support.ts';

export const RELEASE = 'helm_release.shop';
export const PEERS = {2: '2.17.0', 3: '3.1.2'} as const;
export type Major = keyof typeof PEERS;
export const MAJORS = [2, 3] as const;

function standIn(version: string): string {
  const folder = mkdtempSync(join(scratch, 'stand-in-'));
  for (const host of ['registry.terraform.io', 'registry.opentofu.org'])
    copyAs(packageInMirror, join(folder, host, 'hashicorp/helm', version, PLATFORM), {type: 'helm', version});
  return folder;
}

/** The chart is in place, and helm is on PATH, since the provider block must suit both. */
export async function setUpHelm(s: Scenario, files: Record<string, string>, version = '3') {
  const {helm, path} = await setUp(s, files, version);
  s.tf.env.PATH = `${dirname(path)}${delimiter}${s.tf.env.PATH}`;
  return helm;
}

/** `body` in the syntax of that version: a block, or an attribute that holds an object. */
export const nested = (major: Major, name: string, body: string): string =>
  `${name} ${major === 3 ? '=' : ''} {\n${body}\n}\n`;

export const listed = (major: Major, name: string, bodies: string[]): string =>
  major === 2
    ? bodies.map((body) => nested(2, name, body)).join('')
    : `${name} = [${bodies.map((body) => `{\n${body}\n}`).join(', ')}]\n`;

export const setting = (name: string, value: string): string => `name = "${name}"\nvalue = "${value}"`;

export async function use(s: Scenario, who: 'peer' | 'bowline', major: Major, body?: string): Promise<void> {
  const folder = who === 'peer' ? await resolveProvider('helm', PEERS[major]) : standIn(`${major}.99.0`);
  s.tf.useMirror();
  s.tf.write('cli.tfrc', mirrorSettings(mirror, folder));
  const connection = nested(major, 'kubernetes', `config_path = ${JSON.stringify(s.tf.kubeconfig)}`);
  s.tf.write('helm.tf', `provider "helm" {\n${body ?? connection}\n}`);
}
