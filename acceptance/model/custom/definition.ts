// A CRD with each sort of field that server-side apply treats in its own way, and versions that come and go.
import {arrayOf, dig, objectOf, type JsonObject} from '../../../provider/support/json.ts';
import {ignoring} from '../../../test-cluster/api.ts';
import {waitFor} from '../../../test-cluster/wait.ts';
import type {Server} from '../server.ts';
import type {ApiKind} from '../subject.ts';

const DEFINITIONS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

/** The first stores the objects, so it is only switched off where the others are removed. */
export const VERSIONS = ['v1', 'v1beta1', 'v2'];

const [text, integer] = [{type: 'string'}, {type: 'integer'}];
const object = (properties: JsonObject, rest = {}) => ({type: 'object', properties, ...rest});
const mapOf = (values: JsonObject, rest = {}) => ({type: 'object', additionalProperties: values, ...rest});
const listOf = (items: JsonObject, type = 'atomic') => ({type: 'array', items, 'x-kubernetes-list-type': type});
const keyed = (keys: string[], properties: JsonObject) => ({
  ...listOf(object(properties, {required: keys.slice(0, 1)}), 'map'),
  'x-kubernetes-list-map-keys': keys,
});
const rule = (cel: string) => ({'x-kubernetes-validations': [{rule: cel}]});

const SPEC = object({
  size: {...integer, default: 1},
  interval: text,
  zone: {...text, maxLength: 20, ...rule('self == oldSelf')},
  tls: object({enabled: {type: 'boolean'}, issuer: object({name: text})}),
  retry: object({attempts: {...integer, default: 3}, backoff: text}, {default: {}}),
  settings: mapOf(text),
  limits: mapOf(object({most: integer, unit: {...text, default: 'each'}})),
  selector: mapOf(text, {'x-kubernetes-map-type': 'atomic'}),
  ports: keyed(['name'], {name: text, port: integer, protocol: {...text, default: 'TCP'}, options: mapOf(text)}),
  routes: keyed(['host', 'port'], {host: text, port: {...integer, default: 80}, headers: mapOf(text)}),
  tags: listOf(text, 'set'),
  args: listOf(text),
  rules: listOf(object({name: text, action: {...text, default: 'allow'}})),
  source: object(
    {git: object({url: text, branch: {...text, default: 'main'}}), image: object({name: text})},
    rule('has(self.git) != has(self.image)'),
  ),
  sink: object({file: text, http: object({url: text})}, {oneOf: [{required: ['file']}, {required: ['http']}]}),
  values: {type: 'object', 'x-kubernetes-preserve-unknown-fields': true},
});

export class Definition {
  served: string[] = [];

  constructor(
    private readonly server: Server,
    private readonly group: string,
  ) {}

  kindIn(version: string): ApiKind {
    return {apiVersion: `${this.group}/${version}`, kind: 'Widget', plural: 'widgets', namespaced: true};
  }

  async serve(served: string[]): Promise<void> {
    if (String(served) === String(this.served)) return;
    const {server, group} = this;
    const versions = VERSIONS.map((name, i) => ({
      name,
      served: served.includes(name),
      storage: !i,
      schema: {openAPIV3Schema: object({spec: SPEC})},
    })).filter((version) => version.served || version.storage);
    const spec = {group, scope: 'Namespaced', names: {kind: 'Widget', plural: 'widgets'}, versions};
    const isNew = !this.served.length;
    if (!isNew) await server.api.patch(`${DEFINITIONS}/widgets.${group}`, {spec});
    else await server.api.create(DEFINITIONS, {metadata: {name: `widgets.${group}`}, spec});
    this.served = served;
    await waitFor(`the versions of ${group}`, () => this.isSettled().catch(ignoring(429, 503)));
    if (isNew) await waitFor(`the status of ${group}`, () => this.backdate().catch(ignoring(409)));
  }

  async remove(): Promise<void> {
    await this.server.api.call('DELETE', `${DEFINITIONS}/widgets.${this.group}`).catch(ignoring(404));
  }

  /** The server delays each create by two seconds while a definition is newly established. */
  private async backdate(): Promise<JsonObject> {
    const path = `${DEFINITIONS}/widgets.${this.group}`;
    const live = await this.server.api.get<JsonObject>(path);
    const conditions = arrayOf(dig(live, 'status', 'conditions')).map((condition) => ({
      ...objectOf(condition),
      lastTransitionTime: '2020-01-01T00:00:00Z',
    }));
    return this.server.api.call('PUT', `${path}/status`, {...live, status: {...objectOf(live.status), conditions}});
  }

  /** Discovery and the handler each learn of a change in their own time. */
  private async isSettled(): Promise<boolean> {
    const {server, group, served} = this;
    const listed = arrayOf(dig(await server.find(`/apis/${group}`), 'versions')).map((item) => dig(item, 'version'));
    for (const version of VERSIONS) {
      const isHandled = Boolean(await server.find(`/apis/${group}/${version}/widgets`));
      const answers = [listed.includes(version), await server.serves(this.kindIn(version)), isHandled];
      if (answers.includes(!served.includes(version))) return false;
    }
    return true;
  }
}
