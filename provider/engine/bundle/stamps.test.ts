import test from 'ava';
import {BundleApply} from './apply.ts';
import {bundleOptions, definition, MemoryCluster, object} from './memory-cluster.test-support.ts';
import {newRecord} from './record.ts';
import {refreshMembers} from './refresh.ts';
import {wantedObjects} from './wanted.ts';

const dashboard = object('ConfigMap', 'dashboard', {data: {json: 'x'.repeat(9000)}});
const queues = definition({v1: {size: {type: 'integer'}}});

async function installed(manifest) {
  const [cluster, record, options] = [new MemoryCluster(), newRecord(), bundleOptions()];
  const apply = new BundleApply(
    record,
    wantedObjects([{manifest, place: () => 'a file'}], options),
    new Map(),
    options,
  );
  await apply.check(cluster.session());
  await apply.write(cluster.session());
  const requests = [];
  cluster.fault = (request) => void requests.push(request.split('/')[0]);
  return {cluster, record, requests};
}

const edited = (change) => (live) => ({...live, ...change});
const withMetadata = (change) => (live) => ({...live, metadata: {...live.metadata, ...change}});
const renamed = (live) => withMetadata({generation: 2})({...live, spec: {...live.spec, scope: 'Cluster'}});
const ignoring = {ignoredFields: [{paths: [['data', 'other']]}]};

for (const [title, manifest, change, options, isRead, shows] of [
  ['a large ConfigMap that is unchanged', dashboard, undefined, {}, false, false],
  ['a large ConfigMap that was edited', dashboard, edited({data: {json: 'y'}}), {}, true, true],
  ['a large ConfigMap that has lost its label', dashboard, withMetadata({labels: {}}), {}, true, true],
  ['a large ConfigMap under other ignore_fields', dashboard, undefined, ignoring, true, false],
  ['a CRD whose status has moved', queues, edited({status: {}}), {}, false, false],
  ['a CRD whose spec was edited', queues, renamed, {}, true, true],
  ['a CRD that was made anew', queues, withMetadata({uid: 'other'}), {}, true, true],
  ['a CRD that was marked', queues, withMetadata({annotations: {'helm.sh/resource-policy': 'keep'}}), {}, true, true],
])
  test(`a refresh ${isRead ? 'reads' : 'lists only the metadata of'} ${title}`, async (t) => {
    const {cluster, record, requests} = await installed(manifest);
    if (change) cluster.put(change(cluster.find(manifest.kind, manifest.metadata.name)));
    const refreshed = await refreshMembers(record, bundleOptions(options), cluster.session());
    t.deepEqual([requests.includes(`get ${manifest.kind}`), refreshed !== record], [isRead, shows]);
    if (shows) t.is([...refreshed.members.values()][0].stamp, undefined, 'an undone edit must be read too');
  });
