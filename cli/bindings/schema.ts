import {mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import type {ProviderSchema} from '@cdktf/commons';
import {dig, objectOf, type JsonObject} from '../../provider/support/json.ts';
import {ADDRESS, PLATFORM, VERSION} from '../../provider/support/release.ts';
import {cleanEnvironment, mirrorSettings} from '../../test-cluster/tools/terraform.ts';
import type {Scratch} from '../programs.ts';

/** The generators take any dynamic value for a map, and would synthesise these lists with "0" and "1" as keys. */
const DYNAMIC_LISTS = [['kubernetes_bundle', 'manifests']] as const;

/** Gives attributes that the CDK cannot express a type that it can. */
function adaptTypes(resources: JsonObject): void {
  for (const [type, name] of DYNAMIC_LISTS)
    objectOf(dig(resources, type, 'block', 'attributes', name)).type = ['list', 'dynamic'];
  const attributes = Object.values(resources).flatMap((one) =>
    Object.values(objectOf(dig(one, 'block', 'attributes'))),
  );
  // For a map of maps, the generated code would use a class that CDKTF lacks.
  for (const attribute of attributes.map(objectOf))
    if (dig(attribute, 'type', 0) === 'map' && dig(attribute, 'type', 1, 0) === 'map') attribute.type = 'dynamic';
}

/** The schema of the provider's package in `from`, as the CLI prints it. */
export async function readSchema(cli: string, from: string, {directory, must}: Scratch): Promise<ProviderSchema> {
  const [mirror, settings] = [join(directory, 'mirror'), join(directory, 'cli.tfrc')];
  const link = join(mirror, ADDRESS, VERSION, PLATFORM);
  mkdirSync(dirname(link), {recursive: true});
  symlinkSync(from, link);
  writeFileSync(settings, mirrorSettings(mirror));
  const requirement = {terraform: {required_providers: {kubernetes: {source: ADDRESS}}}};
  writeFileSync(join(directory, 'main.tf.json'), JSON.stringify(requirement));
  const env = {...cleanEnvironment(), TF_CLI_CONFIG_FILE: settings, BOWLINE_NODE: process.execPath};
  await must(cli, ['init', '-no-color'], {cwd: directory, env});
  const schema = JSON.parse(await must(cli, ['providers', 'schema', '-json'], {cwd: directory, env})) as JsonObject;

  adaptTypes(objectOf(dig(schema, 'provider_schemas', ADDRESS, 'resource_schemas')));
  return {...(schema as ProviderSchema), provider_versions: {[ADDRESS]: VERSION}};
}
