// Data sources about a cluster as a whole.
import {createHash} from 'node:crypto';
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import {listAll} from '../../provider/engine/reads/listing.ts';
import {reader} from '../../provider/engine/typed/reader.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import {NAMESPACES, NODES} from '../../provider/objects/built-in.ts';
import {selectorText} from '../../provider/objects/selector.ts';
import {
  block,
  blocks,
  bool,
  flatten,
  idField,
  int,
  labels,
  list,
  looseShape,
  map,
  objectOf,
  quantities,
  scalar,
  scalars,
  string,
  textMapOf,
  valueAt,
  type Json,
} from '../../provider/schema/index.ts';

const digestId = idField.with({doc: 'A digest of the names that were found.'});
const digestOf = (names: string[]) => createHash('sha256').update(names.join('')).digest('hex');
const namesOf = (objects: KubeObject[]) => objects.map(({metadata}) => metadata.name ?? '');

export const allNamespaces = reader(
  'Lists the namespaces of the cluster.',
  looseShape({id: digestId, namespaces: list('Their names, in order.').readOnly()}),
  async (_config, session) => {
    const names = namesOf(await listAll(NAMESPACES, {metadataOnly: true}, session));
    return {id: digestOf(names), namespaces: names};
  },
);

const texts = (docs: Record<string, string>) =>
  looseShape(Object.fromEntries(Object.entries(docs).map(([api, doc]) => [api, string(doc)])));

const nodeMetadata = looseShape({
  name: string('The name of the node.'),
  labels: labels('Its labels.'),
  annotations: map('Its annotations.'),
  generation: int('Counts changes of the desired state.'),
  resourceVersion: string('Changes with every write.'),
  uid: string('Tells this node from earlier ones of the same name.'),
});

const nodeSpec = looseShape({
  podCIDR: string('The first range from which its pods get addresses.'),
  podCIDRs: list('All such ranges.').named('pod_cidrs'),
  providerID: string('What the cloud calls the machine.'),
  unschedulable: bool('Whether it is cordoned.'),
  taints: blocks(
    'What keeps pods away from it.',
    texts({key: 'The name of the taint.', value: 'Its value.', effect: 'What it does to pods.'}),
  ),
});

/** As the incumbent spells it: "2030-01-31 12:00:00 +0000 UTC". */
const time = {...scalars.plainText, fromApi: (json: Json) => String(json).replace(/T(.*)Z$/, ' $1 +0000 UTC')};

const condition = looseShape({
  type: string('What is reported on, such as `Ready`.'),
  status: string('`True`, `False` or `Unknown`.'),
  reason: string('Why, in one word.'),
  message: string('Why, in a sentence.'),
  lastHeartbeatTime: scalar('When it was last reported.', time),
  lastTransitionTime: scalar('When it last changed.', time),
});

const nodeInfo = texts({
  architecture: 'The processor family.',
  bootID: 'Changes with every boot.',
  containerRuntimeVersion: 'The container runtime and its version.',
  kernelVersion: 'The version of the kernel.',
  kubeProxyVersion: 'The version of kube-proxy, where it is still reported.',
  kubeletVersion: 'The version of the kubelet.',
  machineID: 'The id that the operating system gives the machine.',
  operatingSystem: 'The family of the operating system.',
  osImage: 'Its distribution and release.',
  systemUUID: 'The id that the firmware gives the machine.',
});

const nodeStatus = looseShape({
  addresses: blocks('Where it can be reached.', texts({type: 'The kind of address.', address: 'The address.'})),
  allocatable: quantities('What is left for pods.'),
  capacity: quantities('What it has in all.'),
  conditions: blocks('Its health.', condition),
  nodeInfo: block('What it runs.', nodeInfo),
});

const found = {
  nodes: blocks(
    'The nodes, in order of name.',
    looseShape({
      metadata: block('Its name and labels.', nodeMetadata),
      spec: block('How it is set up.', nodeSpec),
      status: block('What it reports.', nodeStatus),
    }),
  ).readOnly(),
};

const filter = looseShape({labels: labels('Labels that a node must all have.').required()});

export const nodes = reader(
  'Lists the nodes of the cluster.',
  looseShape({id: digestId, metadata: block('Narrows the list.', filter), ...found}),
  async (config, session) => {
    const labelSelector = selectorText({matchLabels: textMapOf(valueAt(config, 'metadata', 'labels'))}) || undefined;
    const objects = await listAll(NODES, {labelSelector}, session);
    const items = objects.map((node) => ({spec: {}, status: {}, ...node}));
    return {...flatten(looseShape(found), {nodes: items}), id: digestOf(namesOf(objects))};
  },
);

const versionShape = looseShape({
  id: idField.with({doc: 'The same as `version`.'}),
  version: string('The version without its leading "v", such as `1.34.3`.').readOnly(),
  major: string('Its first number.').readOnly(),
  minor: string('Its second number, which some vendors follow with "+".').readOnly(),
  gitVersion: string('The version as the server spells it.').readOnly(),
  gitCommit: string('The commit that the server was built from.').readOnly(),
  gitTreeState: string('Whether that checkout was clean.').readOnly(),
  buildDate: string('When it was built.').readOnly(),
  goVersion: string('The Go release that built it.').readOnly(),
  compiler: string('The Go compiler that built it.').readOnly(),
  platform: string('The operating system and processor that it runs on.').readOnly(),
});

export const serverVersion = reader('Reads the version of the API server.', versionShape, async (_config, session) => {
  const action = 'read the version of the cluster';
  const reported = objectOf(await withErrorContext({action}, () => session.client.getJson('/version', session)));
  const version = String(reported.gitVersion ?? '').replace(/^v/, '');
  return {...flatten(versionShape, {...reported, version}), id: version};
});
