import {json, notFound, serve, status} from '../../../kube/testing/server.ts';
import {FieldOwners} from './managed-fields.test-support.ts';
import {fillDefaults} from './server-defaults.test-support.ts';

function patched(target, patch) {
  if (typeof patch !== 'object' || Array.isArray(patch)) return patch;
  const result = {...target};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = patched(result[key], value);
  }
  return result;
}

/** As for credentials that may not write, which leaves every decision to the declarations. */
export const mayOnlyRead = () =>
  status(403, 'Forbidden', 'it is forbidden: User "reader" cannot patch resource "it" in API group ""');

/** An API server on loopback that holds one object. */
export class ApiServer {
  object;
  /** The body of the last write. */
  lastBody;
  /** A mutating webhook, which runs on every write. */
  admission;
  /** The field manager to record for requests, in place of the one that they name. */
  manager;
  /** Answers dry runs, by method, in place of accepting them. */
  dryRunAnswer;
  /** A controller's edit, which it makes only once someone waits for it. */
  whenWatched;
  tracksManagers = true;
  owners = new FieldOwners();
  version = 0;

  async listen(t) {
    const {host} = await serve(t, [(response, request) => this.answer(request)(response, request)]);
    return host;
  }

  answer({method, query, body}) {
    if (query.watch && this.whenWatched) {
      this.edit('controller', this.whenWatched);
      return (response) => response.write(`${JSON.stringify({type: 'MODIFIED', object: this.object})}\n`);
    }
    if (method === 'GET') return this.object ? json(this.object) : notFound;
    if (query.dryRun && this.dryRunAnswer) return this.dryRunAnswer(method);
    this.lastBody = body;
    const next = method === 'POST' ? body : patched(this.object, body);
    return json(this.write(this.manager ?? query.fieldManager, next, Boolean(query.dryRun)));
  }

  /** Changes the object as another client would. */
  edit(manager, change) {
    const next = structuredClone(this.object);
    change(next);
    this.write(manager, next);
  }

  /** In the real server's order, by which defaults belong to the writer and a webhook's additions to nobody. */
  write(manager, sent, dryRun = false) {
    const next = structuredClone(sent);
    fillDefaults(next);
    if (!dryRun) this.owners.record(manager, this.object ?? {}, next);
    this.admission?.(next);
    fillDefaults(next);
    Object.assign(next.metadata, {uid: 'one', generation: 1, resourceVersion: String(++this.version)});
    if (this.tracksManagers) next.metadata.managedFields = this.owners.entries(next.apiVersion);
    if (!dryRun) this.object = next;
    return next;
  }

  /** The object without what changes on every write. */
  get content() {
    const {managedFields, resourceVersion, ...metadata} = this.object.metadata;
    return structuredClone({...this.object, metadata});
  }
}
