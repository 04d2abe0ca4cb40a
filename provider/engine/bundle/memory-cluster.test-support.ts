// A cluster in memory behind the client's interface. It validates nothing, and every object is ready at once.
import {ApiError} from '../../kube/index.ts';
import {isClusterWide} from '../../objects/built-in.ts';
import {applyMergePatch} from '../../objects/merge-patch.ts';
import {standaloneSession} from '../session/session.ts';
import {ownerOf} from './inventory.ts';

const KINDS = ['ConfigMap', 'Secret', 'ServiceAccount', 'PersistentVolumeClaim', 'Pod', 'Lease'];
const apiOf = (apiVersion, kind) => ({
  apiVersion,
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced: !isClusterWide({apiVersion, kind}),
});
const idOf = (kind, namespace, name) => `${kind}/${namespace ?? ''}/${name}`;
const idAt = ({api, namespace, name}) => idOf(api.kind, api.namespaced ? namespace : undefined, name);
const conflict = (reason) => new ApiError(reason, {status: 409, reason});

export const object = (kind, name, rest = {}, metadata = {}, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: {name, ...(!isClusterWide({apiVersion, kind}) && {namespace: 'shop'}), ...metadata},
  ...rest,
});

/** Defines Queue. `versions` gives the fields of the spec by version, and the last is the stored one. */
export const definition = (versions, rest = {}) =>
  object(
    'CustomResourceDefinition',
    'queues.example.com',
    {
      spec: {
        group: 'example.com',
        scope: 'Namespaced',
        names: {kind: 'Queue', plural: 'queues'},
        versions: Object.entries(versions).map(([name, properties], i, all) => ({
          name,
          served: true,
          storage: i === all.length - 1,
          schema: {openAPIV3Schema: {type: 'object', properties: {spec: {type: 'object', properties}}}},
        })),
      },
      ...rest,
    },
    {},
    'apiextensions.k8s.io/v1',
  );

export const queue = (name, spec, metadata = {}) => object('Queue', name, {spec}, metadata, 'example.com/v1');

export const bundleOptions = (more = {}) => ({
  owner: ownerOf({name: 'shop', namespace: 'shop'}),
  namespace: 'shop',
  hiding: {values: [], paths: [], show: 'public'},
  ignoredFields: [],
  adopt: false,
  pruneData: false,
  fieldFactsOf: async () => undefined,
  ...more,
});

export class MemoryCluster {
  objects = new Map();
  /** Each write, such as "create ConfigMap/settings". */
  writes = [];
  /** Gives the error for a request, such as "list Secret". */
  fault = () => undefined;
  counter = 1;

  constructor(...objects) {
    for (const it of objects) this.put(it);
  }

  session = (rest = {}) => standaloneSession(this, rest);

  find = (kind, name) => [...this.objects.values()].find((it) => it.kind === kind && it.metadata.name === name);

  put(given, manager) {
    const {kind, metadata} = given;
    const managedFields = manager ? [{manager, operation: 'Apply', fieldsV1: {'f:data': {}}}] : metadata.managedFields;
    const stamps = {uid: `uid-${++this.counter}`, ...metadata, resourceVersion: String(this.counter), managedFields};
    const conditions = [{type: kind === 'Job' ? 'Complete' : 'Established', status: 'True'}];
    const status = /^(Job|CustomResourceDefinition)$/.test(kind) && {status: {conditions, ...given.status}};
    const stored = JSON.parse(JSON.stringify({...given, ...status, metadata: stamps}));
    this.objects.set(idOf(kind, metadata.namespace, metadata.name), stored);
    return stored;
  }

  note(verb, {api, name}, {dryRun} = {}) {
    const error = this.fault(`${verb} ${api.kind}${name ? `/${name}` : ''}`);
    if (error) throw error;
    if (!/get|list/.test(verb) && !dryRun) this.writes.push(`${verb} ${api.kind}/${name}`);
  }

  discover = async (apiVersion, kind) => apiOf(apiVersion, kind);
  versionsOf = async () => [];
  kinds = async () => KINDS.map((kind) => ({...apiOf('v1', kind), verbs: ['list', 'delete']}));
  getJson = async () => ({});

  async get(ref) {
    this.note('get', ref);
    return this.objects.get(idAt(ref));
  }

  async *list(api, {namespace, labelSelector = ''}) {
    this.note('list', {api});
    const terms = labelSelector.split(',').flatMap((term) => (term ? [term.split('=')] : []));
    for (const it of this.objects.values()) {
      const {labels = {}, namespace: home} = it.metadata;
      const isMeant = terms.every(([key, value]) => labels[key] === value);
      if (it.kind === api.kind && (namespace ?? home) === home && isMeant) yield it;
    }
  }

  async *watch(ref) {
    yield await this.get(ref);
  }

  async create(api, given, options) {
    const ref = {api, ...given.metadata};
    if (this.objects.has(idAt(ref))) throw conflict('AlreadyExists');
    this.note('create', ref, options);
    return options.dryRun ? given : this.put({apiVersion: api.apiVersion, kind: api.kind, ...given});
  }

  async apply(ref, given, options) {
    const live = this.existing(ref, given);
    this.note(live ? 'update' : 'create', ref, options);
    return this.put(
      {...given, metadata: {...given.metadata, ...(live && {uid: live.metadata.uid})}},
      options.fieldManager,
    );
  }

  async mergePatch(ref, patch, options) {
    const merged = applyMergePatch(this.existing(ref, patch), JSON.parse(JSON.stringify(patch)));
    if (!patch.metadata?.managedFields) this.note('patch', ref, options);
    return options.dryRun ? merged : this.put(merged);
  }

  async remove(ref, {uid}) {
    const live = this.objects.get(idAt(ref));
    if (live && (uid ?? live.metadata.uid) === live.metadata.uid) {
      this.note('delete', ref);
      this.objects.delete(idAt(ref));
    }
    return 'gone';
  }

  existing(ref, {metadata: {resourceVersion} = {}}) {
    const live = this.objects.get(idAt(ref));
    if (live && resourceVersion && resourceVersion !== live.metadata.resourceVersion) throw conflict('Conflict');
    return live;
  }
}
