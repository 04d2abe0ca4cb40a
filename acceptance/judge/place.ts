// One namespace of a trial, and what can be seen in it.
import {gunzipSync} from 'node:zlib';
import {arrayOf, dig, objectOf, textIn, type JsonObject} from '../../provider/support/json.ts';
import type {Api, Connection} from '../../test-cluster/api.ts';
import {waitFor} from '../../test-cluster/wait.ts';
import {withValue, type JsonPath} from '../model/json-paths.ts';

const COLLECTIONS = {
  'api/v1': ['configmaps', 'secrets', 'serviceaccounts', 'services', 'persistentvolumeclaims'],
  'apis/apps/v1': ['deployments', 'daemonsets', 'statefulsets'],
  'apis/batch/v1': ['jobs'],
  'apis/rbac.authorization.k8s.io/v1': ['roles', 'rolebindings'],
};
const RBAC = 'rbac.authorization.k8s.io';
/** The objects of this name are the judge's own. */
const OWN = 'judge';

/** What the server and its controllers allocate or count. */
const ALLOCATED: Record<string, JsonPath[]> = {
  services: [
    ['spec', 'clusterIP'],
    ['spec', 'clusterIPs'],
  ],
  deployments: [['annotations', 'deployment.kubernetes.io/revision']],
  jobs: [
    ['spec', 'selector'],
    ...['controller-uid', 'batch.kubernetes.io/controller-uid'].flatMap((label) => [
      ['labels', label],
      ['spec', 'template', 'metadata', 'labels', label],
    ]),
  ],
  'secrets/token': [['data'], ['annotations', 'kubernetes.io/service-account.uid']],
};

export interface Seen {
  /** By "plural/name". */
  objects: Record<string, JsonObject>;
  /** By revision. */
  records: Record<string, JsonObject>;
  /** The hooks that came and went, and where among them the chart's ConfigMaps were written. */
  order: string[];
}

const nameOf = (object: JsonObject) => textIn(object, 'metadata', 'name') ?? '';
const without = (object: JsonObject, paths: JsonPath[]) =>
  paths.reduce((rest, path) => (dig(rest, ...path) === undefined ? rest : withValue(rest, path, undefined)), object);

function comparable(key: string, {metadata, status: _status, ...rest}: JsonObject): JsonObject {
  const object = {
    ...rest,
    labels: objectOf(dig(metadata, 'labels')),
    annotations: objectOf(dig(metadata, 'annotations')),
  };
  return without(object, ALLOCATED[key] ?? ALLOCATED[key.split('/')[0] ?? ''] ?? []);
}

function recordIn(secret: JsonObject): JsonObject {
  const packed = Buffer.from(atob(textIn(secret, 'data', 'release') ?? ''), 'base64');
  const {config, manifest, hooks, info, chart} = JSON.parse(gunzipSync(packed).toString()) as JsonObject;
  return {
    labels: without(objectOf(dig(secret, 'metadata', 'labels')), [['createdAt'], ['modifiedAt'], ['bowline/owner']]),
    status: dig(info, 'status'),
    notes: dig(info, 'notes'),
    chart: dig(chart, 'metadata'),
    config,
    manifest,
    hooks: arrayOf(hooks).map((hook) => without(objectOf(hook), [['last_run']])),
  };
}

export class Place {
  private readonly watched = new Map<string, string>();
  private edit?: string;

  constructor(
    private readonly api: Api,
    readonly namespace: string,
  ) {}

  pathOf(plural: string): string {
    const [group = `apis/${this.namespace}.example.com/v1`] =
      Object.entries(COLLECTIONS).find(([, plurals]) => plurals.includes(plural)) ?? [];
    return `/${group}/namespaces/${this.namespace}/${plural}`;
  }

  /** Makes the namespace, and gives the credentials of an administrator of it alone. */
  async create(cluster: Connection): Promise<Connection> {
    const {api, namespace} = this;
    const metadata = {name: OWN};
    await api.create('/api/v1/namespaces', {metadata: {name: namespace}});
    await api.create(this.pathOf('serviceaccounts'), {metadata});
    await api.create(this.pathOf('rolebindings'), {
      metadata,
      roleRef: {apiGroup: RBAC, kind: 'ClusterRole', name: 'admin'},
      subjects: [{kind: 'ServiceAccount', name: OWN, namespace}],
    });
    const template = {spec: {restartPolicy: 'Never', containers: [{name: OWN, image: OWN}]}};
    for (const [plural, rest] of Object.entries({configmaps: {}, jobs: {spec: {suspend: true, template}}})) {
      const made = await api.create<JsonObject>(this.pathOf(plural), {metadata, ...rest});
      this.watched.set(plural, textIn(made, 'metadata', 'resourceVersion') ?? '');
    }
    await waitFor('the default account', () => api.find(`${this.pathOf('serviceaccounts')}/default`));
    const request = await api.create<JsonObject>(`${this.pathOf('serviceaccounts')}/${OWN}/token`, {spec: {}});
    return {server: cluster.server, ca: cluster.ca, token: textIn(request, 'status', 'token')};
  }

  /** What it holds, and what happened since the last look. Its own name is replaced, so that two can be compared. */
  async look(): Promise<Seen> {
    const seen: Seen = {objects: {}, records: {}, order: await this.order()};
    for (const plural of [...Object.values(COLLECTIONS).flat(), 'queues']) {
      for (const item of arrayOf(dig(await this.api.find<JsonObject>(this.pathOf(plural)), 'items')).map(objectOf)) {
        const key = `${plural}/${nameOf(item)}`;
        if (item.type === 'helm.sh/release.v1') seen.records[key.replace(/.*\.v/, '')] = recordIn(item);
        else if (![OWN, 'kube-root-ca.crt'].includes(nameOf(item)) && !dig(item, 'metadata', 'deletionTimestamp'))
          seen.objects[key] = comparable(key, item);
      }
    }
    const definition = await this.api.find<JsonObject>(this.definitionPath);
    if (definition) seen.objects['crds/queues'] = comparable('crds/queues', definition);
    return JSON.parse(JSON.stringify(seen).replaceAll(this.namespace, 'NAMESPACE')) as Seen;
  }

  async delete(): Promise<void> {
    if (await this.api.find(this.definitionPath)) await this.api.call('DELETE', this.definitionPath);
    await this.api.call('DELETE', `/api/v1/namespaces/${this.namespace}`);
  }

  private get definitionPath(): string {
    return `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/queues.${this.namespace}.example.com`;
  }

  private isNewEdit(edit: string | undefined): boolean {
    const isNew = edit !== this.edit;
    this.edit = edit;
    return isNew;
  }

  /** All kinds share one etcd here, so resource versions order their events. */
  private async order(): Promise<string[]> {
    const events: {at: number; text: string}[] = [];
    for (const [plural, since] of this.watched) {
      const path = this.pathOf(plural);
      // A write of the judge's own says where the watch has caught up.
      const mark = await this.api.patch<JsonObject>(`${path}/${OWN}`, {metadata: {annotations: {since}}});
      const until = textIn(mark, 'metadata', 'resourceVersion') ?? '';
      this.watched.set(plural, until);
      for await (const {type, object} of this.api.watch<JsonObject>(`${path}?watch&resourceVersion=${since}`)) {
        const [name, at] = [nameOf(object), Number(dig(object, 'metadata', 'resourceVersion'))];
        if (name.startsWith('hook-') && type !== 'MODIFIED') events.push({at, text: `${name} ${type.toLowerCase()}`});
        if (name === 'settings' && this.isNewEdit(type === 'DELETED' ? undefined : textIn(object, 'data', 'edit')))
          events.push({at, text: 'objects'});
        if (at >= Number(until)) break;
      }
    }
    const texts = events.sort((a, b) => a.at - b.at).map(({text}) => text);
    return texts.filter((text, i) => text !== texts[i - 1]);
  }
}
