import {existsSync} from 'node:fs';
import {open, rm} from 'node:fs/promises';
import {pipeline} from 'node:stream/promises';
import {clusterName} from '../../provider/config/provider-block.ts';
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {isMissingPermission, KindNotServedError} from '../../provider/kube/index.ts';
import {NAMESPACES} from '../../provider/objects/built-in.ts';
import {idInCluster, longId, refTo, shortId} from '../../provider/objects/reference.ts';
import {dnsLabel, unmet, type Rule} from '../../provider/schema/rules.ts';
import {snakeCase} from '../../provider/schema/shape.ts';
import {textAt} from '../../provider/schema/state.ts';
import {registry} from '../../resources/index.ts';
import {sessionFor, type ClusterOptions} from '../connection.ts';
import {note} from '../report.ts';
import {importBlock, labeller, resourceBlock} from './hcl.ts';
import {discoverSources, MANIFEST, SETS, type Source} from './sources.ts';

export interface ImportOptions extends ClusterOptions {
  namespace: string;
  selector?: string;
  includeManaged?: boolean;
  cluster?: string;
  importsOnly?: boolean;
  output?: string;
}

export async function importNamespace(options: ImportOptions): Promise<void> {
  check('--namespace', options.namespace, dnsLabel);
  check('--cluster', options.cluster, clusterName);
  const {output} = options;
  if (output === undefined) return pipeline(namespaceBlocks(options), process.stdout, {end: false});
  if (existsSync(output)) throw new Error(`${output} exists. Remove it, or name another file.`);
  const file = await open(output, 'wx');
  try {
    await pipeline(namespaceBlocks(options), file.createWriteStream());
  } catch (error) {
    await rm(output, {force: true});
    throw error;
  }
  note(`Wrote ${output}. Review it, then plan and apply.`);
}

function check(option: string, value: string | undefined, rule: Rule): void {
  const expectation = value !== undefined && unmet(rule, value);
  if (expectation) throw new Error(`${option} must be ${expectation}, not ${JSON.stringify(value)}.`);
}

async function* namespaceBlocks(options: ImportOptions): AsyncGenerator<string> {
  const session = sessionFor(options);
  // A wrong address should fail at once. A cluster that has answered is worth waiting for.
  await requireNamespace(options.namespace, {...session, retry: 'short'});
  const sources = await withErrorContext({action: 'discover kinds'}, () => discoverSources(session));
  const labellers = new Map<string, ReturnType<typeof labeller>>();
  let total = 0;
  // With their objects, sets would give those a second owner.
  for (const source of options.includeManaged ? sources : [...sources, ...SETS]) {
    const title = source.set?.title ?? source.api.kind;
    const label = labellers.get(source.type) ?? labeller();
    labellers.set(source.type, label);
    let count = 0;
    try {
      for await (const text of objectBlocks(source, options, label, session)) {
        yield total + count++ ? `\n${text}` : text;
        if (count % 1000 === 0) note(`${title}: ${count} so far`);
      }
    } catch (error) {
      const cause = error instanceof Error && error.cause;
      if (isMissingPermission(cause)) note(`${title}: left out, since you may not list ${source.api.plural}`);
      // A definition that was deleted since discovery took its objects with it.
      else if (!(cause instanceof KindNotServedError)) throw error;
    }
    if (count) note(`${title}: ${count}`);
    total += count;
  }
  if (!total) throw new Error(`Nothing to import was found in the namespace "${options.namespace}".`);
}

async function requireNamespace(name: string, session: Session): Promise<void> {
  const ref = refTo(NAMESPACES, name);
  const found = await withErrorContext({action: `read the namespace "${name}"`}, () =>
    // A role within a namespace need not allow reading the namespace itself.
    session.client.get(ref, session).catch((error: unknown) => isMissingPermission(error) || Promise.reject(error)),
  );
  if (!found) throw new Error(`The cluster has no namespace "${name}".`);
}

async function* objectBlocks(
  {type, api, set}: Source,
  {namespace, selector, includeManaged, cluster, importsOnly}: ImportOptions,
  label: (name: string) => string,
  session: Session,
): AsyncGenerator<string> {
  const resource = await registry.resources[type]?.();
  if (!resource?.list) throw new Error(`${type} cannot be listed.`);
  const {block} = resource.schema;
  const schema = {...block, attributes: {cluster: {type: 'string', description: ''} as const, ...block.attributes}};
  const filters = {
    api_version: api.apiVersion,
    kind: api.kind,
    ...(api.namespaced ? {namespace} : {field_selector: `metadata.name=${namespace}`}),
    label_selector: selector,
    include_managed: includeManaged,
  };
  for await (const {state} of resource.list.find(filters, session)) {
    const name = textAt(set ? state : resource.identity?.of(state), 'name') ?? '';
    const isManifest = type === MANIFEST;
    const id = (isManifest ? longId : shortId)(refTo(api, name, namespace));
    // The cluster and the namespace keep the files of several runs from clashing in one directory.
    const parts = [cluster, api.namespaced && namespace, isManifest && snakeCase(api.kind), name];
    const to = label(parts.filter(Boolean).join('_'));
    const imports = importBlock(type, to, idInCluster(id, cluster));
    const config = {...(resource.generateConfig?.(state) ?? state), cluster};
    const comment = set?.unknown.map((line) => `# ${line}\n`).join('') ?? '';
    yield importsOnly ? imports : `${imports}\n${comment}${resourceBlock(type, to, schema, config)}`;
  }
}
