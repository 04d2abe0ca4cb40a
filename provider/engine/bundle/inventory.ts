// A bundle's inventory: a ConfigMap that is the parent of an ApplySet, written before any of its objects.
import {createHash} from 'node:crypto';
import {hasStatus} from '../../kube/index.ts';
import {CONFIG_MAPS, groupOf} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {refIn, refTo, shortId, type KindName, type ObjectRef} from '../../objects/reference.ts';
import {objectOf, textIn, type JsonObject} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {withErrorContext} from '../session/failures.ts';
import {inServedVersion} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import type {Owner} from './options.ts';
import {selectorOf} from './reads.ts';

const APPLY_SET = 'applyset.kubernetes.io';
export const PART_OF = `${APPLY_SET}/part-of`;
const LEFT_BY = 'bowline/left-by';

export interface BundleName {
  name: string;
  namespace: string;
}

const STATUSES = ['creating', 'updating', 'finished'] as const;

export interface InventoryStamp {
  /** Of the create that made the bundle. Only a state that has it may change or delete the bundle. */
  owner: string;
  /** Of the last apply that began. A state with another has missed that apply. */
  attempt: string;
  /** Only a bundle that is still being created may be resumed by a new owner. */
  status: (typeof STATUSES)[number];
}

export interface Inventory extends InventoryStamp {
  stored: KubeObject;
  /** Where members may be. While an apply runs, that includes what it is yet to prune. */
  kinds: KindName[];
  namespaces: string[];
  /** Set once an apply has begun to rename the bundle. */
  newName?: BundleName;
}

export const inventoryRef = ({name, namespace}: BundleName): ObjectRef =>
  refTo(CONFIG_MAPS, `bowline-bundle-${name}`, namespace);

export const titleOf = ({name, namespace}: BundleName): string => `bundle "${namespace}/${name}"`;

function applySetId(bundle: BundleName): string {
  const {name, namespace} = inventoryRef(bundle);
  return `applyset-${createHash('sha256').update(`${name}.${namespace}.ConfigMap.`).digest('base64url')}-v1`;
}

/** `aliases` are its other names during a rename. */
export function ownerOf(bundle: BundleName, aliases: readonly BundleName[] = []): Owner {
  const id = applySetId(bundle);
  const ids: unknown[] = [id, ...aliases.map(applySetId)];
  return {
    title: titleOf(bundle),
    manager: 'bowline-bundle',
    marks: {labels: {[PART_OF]: id}},
    leftBehindLabels: {[LEFT_BY]: id},
    whose({metadata: {labels = {}}}) {
      if (labels[PART_OF]) return ids.includes(labels[PART_OF]) ? 'ours' : 'another';
      return ids.includes(labels[LEFT_BY]) ? 'ours' : 'nobody';
    },
    isBookkeeping: ({metadata}) => ids.includes(metadata.labels?.[`${APPLY_SET}/id`]),
    adoptionAdvice: 'To take over what exists, set adopt = true.',
  };
}

const listIn = (text: string | undefined) => text?.split(',') ?? [];

export async function readInventory(bundle: BundleName, session: Session): Promise<Inventory | undefined> {
  const action = `read the inventory of ${titleOf(bundle)}`;
  const stored = await withErrorContext({action}, () => session.client.get(inventoryRef(bundle), session));
  if (!stored) return undefined;
  const data = objectOf(stored.data);
  const [namespace, name] = textIn(data, 'newName')?.split('/') ?? [];
  return {
    stored,
    newName: namespace && name ? {name, namespace} : undefined,
    owner: textIn(data, 'owner') ?? '',
    attempt: textIn(data, 'attempt') ?? '',
    status: STATUSES.find((status) => status === (textIn(data, 'status') ?? 'finished')) ?? 'updating',
    kinds: listIn(textIn(data, 'kinds')).map((text) => {
      const [apiVersion = '', kind = ''] = text.split(' ');
      return {apiVersion, kind};
    }),
    namespaces: [
      bundle.namespace,
      ...listIn(textIn(stored, 'metadata', 'annotations', `${APPLY_SET}/additional-namespaces`)),
    ],
  };
}

/** Fails if the inventory is no longer `earlier`, as when another run has begun. */
export async function writeInventory(
  bundle: BundleName,
  stamp: InventoryStamp,
  objects: readonly JsonObject[],
  earlier: KubeObject | undefined,
  session: Session,
): Promise<KubeObject> {
  const [ref, refs] = [inventoryRef(bundle), objects.map(refIn)];
  const joined = (texts: string[]) => [...new Set(texts)].filter(Boolean).sort().join(',');
  const content = {
    metadata: {
      name: ref.name,
      namespace: ref.namespace,
      labels: {[`${APPLY_SET}/id`]: applySetId(bundle)},
      annotations: {
        [`${APPLY_SET}/tooling`]: 'bowline/v1',
        [`${APPLY_SET}/contains-group-kinds`]: joined(
          refs.map(({api}) => `${api.kind}.${groupOf(api)}`.replace(/\.$/, '')),
        ),
        [`${APPLY_SET}/additional-namespaces`]: joined(
          refs.map(({namespace = ''}) => (namespace === ref.namespace ? '' : namespace)),
        ),
      },
    },
    data: {...stamp, kinds: joined(refs.map(({api}) => `${api.apiVersion} ${api.kind}`))},
  };
  const write = ({metadata: {uid, resourceVersion}}: KubeObject) =>
    session.client.mergePatch(
      ref,
      {metadata: {...content.metadata, uid, resourceVersion}, data: {...content.data, newName: null}},
      session,
    );
  try {
    return await (earlier ? write(earlier) : session.client.create(ref.api, content, session));
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
    // A repeat of our own write, or someone's annotation, is no other run.
    const now = await session.client.get(ref, session);
    if (
      now &&
      [stamp.attempt, textIn(earlier, 'data', 'attempt') ?? stamp.attempt].includes(
        textIn(now, 'data', 'attempt') ?? '',
      )
    )
      return write(now);
    throw overtaken(bundle);
  }
}

export const overtaken = (bundle: BundleName): Problem =>
  new Problem(`Another run is applying ${titleOf(bundle)}`, 'This one has stopped. Plan again once that has ended.');

export async function rememberNewName(bundle: BundleName, {stored}: Inventory, to: BundleName, session: Session) {
  const patch = {metadata: {uid: stored.metadata.uid}, data: {newName: shortId(to)}};
  await session.client.mergePatch(inventoryRef(bundle), patch, session);
}

/** Every object that carries the bundle's label, whether or not state knows of it. */
export async function listMembers(inventory: Inventory, owner: Owner, session: Session): Promise<KubeObject[]> {
  const found = new Map<string | undefined, KubeObject>();
  const listKind = ({api}: ObjectRef) =>
    Promise.all(
      (api.namespaced ? inventory.namespaces : [undefined]).map(async (namespace) => {
        for await (const live of session.client.list(api, {...session, namespace, labelSelector: selectorOf(owner)}))
          found.set(live.metadata.uid, live);
      }),
    );
  await withErrorContext({action: `list the objects of ${owner.title}`}, () =>
    Promise.all(inventory.kinds.map((api) => inServedVersion({api, name: ''}, session, listKind))),
  );
  return [...found.values()];
}
