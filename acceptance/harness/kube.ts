import {setTimeout as sleep} from 'node:timers/promises';
import type {JsonObject} from '../../provider/support/json.ts';
import {connect, type ApiKind, type KubeClient, type KubeObject, type ObjectRef} from '../../provider/kube/index.ts';

const PATIENCE_MS = 90_000;
/** Only the API's own kinds are named in short, so one discovery serves a whole test file. */
const kindsByCluster = new Map<string, Promise<ApiKind[]>>();

/** A test's own view of the cluster. Kinds are named as "Deployment", or in full as "example.com/v1/Queue". */
export class Kube {
  readonly client: KubeClient;

  constructor(
    private readonly kubeconfig: string,
    readonly namespace: string,
  ) {
    this.client = connect({configPath: kubeconfig}, {ambient: false});
  }

  get options() {
    return {signal: AbortSignal.timeout(PATIENCE_MS)};
  }

  async api(kind: string): Promise<ApiKind> {
    const slash = kind.lastIndexOf('/');
    const api =
      slash > 0
        ? await this.client.discover(kind.slice(0, slash), kind.slice(slash + 1), {...this.options, fresh: true})
        : (await this.served()).find((served) => served.kind === kind);
    if (!api) throw new Error(`The cluster does not serve ${kind}.`);
    return api;
  }

  private served(): Promise<ApiKind[]> {
    const kinds = kindsByCluster.get(this.kubeconfig) ?? this.client.kinds(this.options);
    kindsByCluster.set(this.kubeconfig, kinds);
    return kinds;
  }

  async ref(kind: string, name: string, namespace = this.namespace): Promise<ObjectRef> {
    const api = await this.api(kind);
    return {api, name, namespace: api.namespaced ? namespace : undefined};
  }

  async find(kind: string, name: string, namespace?: string): Promise<KubeObject | undefined> {
    return this.client.get(await this.ref(kind, name, namespace), this.options);
  }

  async get(kind: string, name: string, namespace?: string): Promise<KubeObject> {
    const object = await this.find(kind, name, namespace);
    if (!object) throw new Error(`${kind} ${name} does not exist.`);
    return object;
  }

  async list(kind: string, labelSelector?: string): Promise<KubeObject[]> {
    const {api, namespace} = await this.ref(kind, '');
    const found: KubeObject[] = [];
    for await (const object of this.client.list(api, {...this.options, namespace, labelSelector})) found.push(object);
    return found;
  }

  /** Writes under kubectl's name by default, as a person would. */
  async create(object: KubeObject, fieldManager = 'kubectl-create'): Promise<KubeObject> {
    const {api, namespace} = await this.ref(`${object.apiVersion}/${object.kind}`, '', object.metadata.namespace);
    return this.client.create(
      api,
      {...object, metadata: {...object.metadata, namespace}},
      {...this.options, fieldManager},
    );
  }

  async patch(kind: string, name: string, patch: JsonObject, fieldManager = 'kubectl-patch'): Promise<KubeObject> {
    return this.client.mergePatch(await this.ref(kind, name), patch, {...this.options, fieldManager});
  }

  /** Changes the object in place and writes it back. */
  async edit(
    kind: string,
    name: string,
    change: (object: KubeObject) => void,
    fieldManager = 'kubectl-edit',
  ): Promise<KubeObject> {
    const object = await this.get(kind, name);
    change(object);
    delete object.metadata.resourceVersion;
    return this.client.replace(await this.ref(kind, name), object, {...this.options, fieldManager});
  }

  async delete(kind: string, name: string): Promise<void> {
    await this.client.remove(await this.ref(kind, name), this.options);
  }
}

/** Polls until a check gives something, and returns that. */
export async function eventually<T>(what: string, check: () => Promise<T | undefined | false>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
