import {dig, objectOf, type Json, type JsonObject} from '../../../provider/support/json.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {MAJORS, use} from './support.ts';

const ADDED_TO_RELEASE = [
  'changes',
  'chart_digest',
  'data_deletions',
  'ignore_fields',
  'objects',
  'prune_data',
  'sensitive_fields',
  'sensitive_values',
  'show_values',
  'skip_schema_validation',
  'tracking',
  'wait_for',
  'wait_for_custom_objects',
];
const ADDED = [
  ...['allow_cluster_change', 'helm_path'].map((name) => `provider.${name}`),
  ...ADDED_TO_RELEASE.map((name) => `resource_schemas.helm_release.${name}`),
];

/** Each fact of a schema by its path, apart from its prose. */
function facts(json: Json | undefined, path: string[] = []): [string, string][] {
  return Object.entries(objectOf(json)).flatMap(([key, value]): [string, string][] => {
    const isName = ['attributes', 'block_types'].includes(path.at(-1) ?? '');
    if (!isName && /^(description|deprecat)/.test(key)) return [];
    if (isName || (key !== 'type' && typeof value === 'object')) return facts(value, [...path, key]);
    const steps = [...path, key].filter((step) => !['block', 'attributes', 'block_types'].includes(step));
    return [[steps.join('.'), JSON.stringify(value)]];
  });
}

async function schemaOf(s: Scenario): Promise<Record<string, string>> {
  const all = objectOf(
    dig(JSON.parse(await s.tf.must(['providers', 'schema', '-json'])) as JsonObject, 'provider_schemas'),
  );
  return Object.fromEntries(facts(Object.entries(all).find(([address]) => address.endsWith('/helm'))?.[1]));
}

for (const major of MAJORS)
  scenario(`as hashicorp/helm ${major}, the schema is the peer's, with known additions`, async (s) => {
    await use(s, 'peer', major);
    const theirs = await schemaOf(s);
    await use(s, 'bowline', major);
    const ours = Object.entries(await schemaOf(s)).filter(
      ([path]) =>
        !ADDED.some((added) => path.startsWith(`${added}.`)) &&
        // The provider's credentials are marked too, which no configuration can tell.
        !/^provider\..*\.sensitive$/.test(path),
    );
    s.t.true(Object.keys(theirs).length > 250);
    s.t.deepEqual(Object.fromEntries(ours), theirs);
  });
