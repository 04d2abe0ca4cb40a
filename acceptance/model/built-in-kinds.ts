// A subject for each typed kind, starting from its example.
import {dig, type JsonObject} from '../../provider/support/json.ts';
import {currentNames, declarationOf} from './declarations.ts';
import {exampleText, parseResource} from './examples.ts';
import {manifestForm, typedForm} from './forms.ts';
import {parsePath, withValue} from './json-paths.ts';
import {NAME, SERVICE_RANGE} from './placeholders.ts';
import type {Subject} from './subject.ts';
import {variantsOf} from './variants.ts';

/** Kinds with immutable fields get more sequences. */
const WEIGHTS: Record<string, number> = {
  Pod: 12,
  Job: 12,
  StatefulSet: 8,
  PersistentVolumeClaim: 8,
  PersistentVolume: 8,
  Service: 8,
  Secret: 3,
  ConfigMap: 3,
  CSIDriver: 3,
  CustomResourceDefinition: 2,
  ServiceCIDR: 2,
  StorageClass: 2,
  ReplicaSet: 2,
  ReplicationController: 2,
  Deployment: 2,
};

/** What a manifest must say, where the typed example relies on a default. */
const SPELLED_OUT: Record<string, JsonObject> = {
  job_v1: {'spec.0.template.0.spec.0.restart_policy': 'Never'},
  cron_job_v1: {'spec.0.job_template.0.spec.0.template.0.spec.0.restart_policy': 'Never'},
  default_service_account_v1: {'metadata.0.name': 'default', 'metadata.0.namespace': NAME},
  // These would limit the pods and claims of other sequences.
  limit_range_v1: {'metadata.0.namespace': 'limited'},
  resource_quota_v1: {'metadata.0.namespace': 'limited'},
  service_cidr_v1: {'spec.0.cidrs': [SERVICE_RANGE]},
};

async function subjectOf(name: string): Promise<Subject> {
  const type = `kubernetes_${name}`;
  const {api, normalized, sends, ...declaration} = await declarationOf(name);
  let base = parseResource(exampleText(type).replace(/(?<!namespace += ")shop/g, NAME));
  if (api.namespaced) base = withValue(base, ['metadata', 0, 'name'], NAME);
  if (dig(base, 'spec', 0, 'replicas')) base = withValue(base, ['spec', 0, 'replicas'], 0);
  for (const [path, value] of Object.entries(SPELLED_OUT[name] ?? {})) base = withValue(base, parsePath(path), value);
  return {
    ...declaration,
    name,
    api,
    weight: WEIGHTS[api.kind] ?? 1,
    base: normalized(base),
    variants: variantsOf(name),
    // A manifest never takes an object over.
    forms: [typedForm(type, sends), ...(declaration.existing ? [] : [manifestForm(api, declaration.written)])],
  };
}

export const builtInKinds = (): Promise<Subject[]> => Promise.all(currentNames.map(subjectOf));
