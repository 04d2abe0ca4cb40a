// What others have in a set's Namespace, or have made of its CRD, and would lose with it.
import {ApiError, KindNotServedError, type ApiKind} from '../../kube/index.ts';
import {builtInKind} from '../../objects/built-in.ts';
import {kindsServedBy} from '../../objects/definition-changes.ts';
import {isControlPlane, managedFieldsOf} from '../../objects/managers.ts';
import type {KubeObject, OwnerReference} from '../../objects/object.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {claimTemplatesOf} from '../../objects/storage.ts';
import {textIn, type Json} from '../../support/json.ts';
import {fetchInServedVersion} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import type {Owner} from './options.ts';

const MOST_NAMED = 3;

/** Events and locks, and what every namespace is given. */
const FURNITURE =
  /^(Event|Lease)\/|^ServiceAccount\/default$|^ConfigMap\/(kube-root-ca\.crt|openshift-service-ca\.crt|istio-ca-root-cert)$/;

/** A member that goes, with its uid. */
export interface Going {
  object: KubeObject;
  uid?: string;
}

function isClaimOf({object: set}: Going, {metadata: {name = '', namespace}}: KubeObject): boolean {
  const stem = name.replace(/-\d+$/, '');
  const isFrom = (template: Json) => stem === `${textIn(template, 'metadata', 'name')}-${set.metadata.name}`;
  return set.metadata.namespace === namespace && claimTemplatesOf(set).some(isFrom);
}

/** Whether an object is nobody's loss when these members go, leaving its owners aside. */
export function isIncidental(object: KubeObject, going: readonly Going[], owner: Owner): boolean {
  const kind = builtInKind(object);
  if (object.metadata.deletionTimestamp || owner.isBookkeeping(object)) return true;
  if (FURNITURE.test(`${kind}/${object.metadata.name}`)) return true;
  // The control plane makes a StatefulSet's claims, and they outlive it.
  if (kind === 'PersistentVolumeClaim') return going.some((member) => isClaimOf(member, object));
  const writers = managedFieldsOf(object).filter(({subresource}) => !subresource);
  const isOwned = Boolean(object.metadata.ownerReferences?.length);
  return !isOwned && writers.length > 0 && writers.every(({manager = ''}) => isControlPlane(manager));
}

export class Holdings {
  private readonly going: Set<string | undefined>;
  private readonly owners = new Map<string | undefined, Promise<KubeObject | undefined>>();

  constructor(
    private readonly members: readonly Going[],
    private readonly owner: Owner,
    private readonly session: Session,
  ) {
    this.going = new Set(members.map(({uid}) => uid).filter(Boolean));
  }

  /** A clause that names the first few. Undefined if there is none, or if this is neither a Namespace nor a CRD. */
  async of(holder: KubeObject): Promise<string | undefined> {
    const kind = builtInKind(holder);
    if (kind !== 'Namespace' && kind !== 'CustomResourceDefinition') return undefined;
    try {
      const isNamespace = kind === 'Namespace';
      const kinds = isNamespace ? await this.namespacedKinds() : kindsServedBy(holder).slice(0, 1);
      const found = await Promise.all(
        kinds.map((api) => this.foreign(api, isNamespace ? refIn(holder).name : undefined)),
      );
      const names = found.flat().map((object) => describeRef(refIn(object)));
      if (!names.length) return undefined;
      return `it holds ${names.slice(0, MOST_NAMED).join(', ')}${names.length > MOST_NAMED ? ' and more' : ''}`;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return `what it holds could not be listed: ${error.message.split('\n')[0]}`;
    }
  }

  private async namespacedKinds(): Promise<ApiKind[]> {
    const skipped: string[] = [];
    const kinds = await this.session.client.kinds({...this.session, fresh: true, onWarning: (it) => skipped.push(it)});
    if (skipped[0]) throw new ApiError(skipped[0], {status: 503});
    return kinds.filter(({namespaced, verbs, kind}) => namespaced && verbs.includes('delete') && kind !== 'Event');
  }

  private async foreign(api: ApiKind, namespace: string | undefined): Promise<KubeObject[]> {
    const found: KubeObject[] = [];
    const options = {...this.session, onWarning: undefined, retry: 'short' as const, namespace, metadataOnly: true};
    try {
      for await (const object of this.session.client.list(api, options))
        if (!(await this.goesAlong(object, [])) && found.push(object) > MOST_NAMED) break;
    } catch (error) {
      if (!(error instanceof KindNotServedError)) throw error;
    }
    return found;
  }

  private async goesAlong(object: KubeObject, owned: readonly unknown[]): Promise<boolean> {
    const {uid, namespace, ownerReferences = []} = object.metadata;
    if (this.going.has(uid) || isIncidental(object, this.members, this.owner)) return true;
    if (!ownerReferences.length) return false;
    const fates = ownerReferences.map(
      (it) => !owned.includes(it.uid) && this.ownerGoes(it, namespace, [...owned, uid]),
    );
    return (await Promise.all(fates)).every(Boolean);
  }

  /** An owner that is gone leaves what it owned to the garbage collector. */
  private async ownerGoes(reference: OwnerReference, namespace: string | undefined, owned: readonly unknown[]) {
    const {apiVersion = '', kind = '', name = '', uid} = reference;
    if (this.going.has(uid)) return true;
    const reading =
      this.owners.get(uid) ?? fetchInServedVersion({api: {apiVersion, kind}, name, namespace}, this.session);
    this.owners.set(uid, reading);
    const live = await reading;
    return !live || live.metadata.uid !== uid || this.goesAlong(live, owned);
  }
}
