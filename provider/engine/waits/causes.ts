// Asks the cluster why a wait failed. Best effort: what cannot be read is named, and the rest is still given.
import type {ApiKind, KubeObject, ListOptions} from '../../kube/index.ts';
import {CLAIMS, EVENTS, PODS} from '../../objects/built-in.ts';
import {conditionOf, TOKEN_SECRET_TYPE} from '../../objects/readiness.ts';
import {selectorText} from '../../objects/selector.ts';
import {groupBy} from '../../support/group.ts';
import {arrayOf, dig, objectOf} from '../../support/json.ts';
import {causeOfPod, isSettled} from './pod-causes.ts';
import type {Session} from '../session/session.ts';
import {Timeout, withTimeLimit} from '../session/time-limit.ts';
import {causeOf} from '../session/unanswered.ts';

const POD_OWNERS = ['Deployment', 'ReplicaSet', 'ReplicationController', 'StatefulSet', 'DaemonSet', 'Job'];

const TIME_LIMIT_MS = 5000;
const MOST_LISTED = 2000;
const MOST_LINES = 4;
const NAMES_SHOWN = 3;
const SUSPICIOUS_CREATIONS = 3;

/** `unread` gathers what could not be read, and why. */
type Search = Session & {unread: Map<string, unknown>};

/** The wait's own limit has run out by now, so the search for causes gets a short one of its own. */
function withinOwnLimit(session: Session, ask: (search: Search) => Promise<string[]>): Promise<string> {
  const fresh = {...session, signal: new AbortController().signal, retry: 'short' as const, onWarning: undefined};
  return withTimeLimit(TIME_LIMIT_MS, fresh, async (limited) => {
    const unread = new Map<string, unknown>();
    const causes = await ask({...limited, unread});
    const gaps = [...unread].map(([what, error]) => {
      const cause = error instanceof Timeout ? `no answer within ${error.limit}.` : causeOf(error);
      return `The ${what} could not be read, and may say more: ${cause}`;
    });
    return [...causes, ...gaps].map((line) => `  - ${line}`).join('\n');
  });
}

export const causesOfStall = (object: KubeObject, session: Session): Promise<string> =>
  withinOwnLimit(session, async (limited) => {
    const {namespace, uid} = object.metadata;
    const [pods, events] = await Promise.all([
      podsOf(object, limited),
      collect(EVENTS, {namespace: namespace ?? 'default', fieldSelector: 'type=Warning'}, limited),
    ]);
    const stuck = pods.filter((pod) => !isSettled(pod));
    const refusal = conditionOf(object, 'ReplicaFailure');
    // A failed Job's reason has been given already.
    const given = `${conditionOf(object, 'Failed').reason}:`;
    const own =
      object.kind === 'Pod'
        ? []
        : warningsAbout(uid, events)
            .filter((line) => !line.startsWith(given))
            .slice(0, 2);
    return [
      ...(refusal.status === 'True' ? [`Pods cannot be created: ${refusal.message}`] : own),
      ...describePods(stuck, events),
      ...(object.kind === 'StatefulSet' ? await recreations(object, stuck, limited) : []),
      ...(await claimTroubles(stuck, events, limited)),
    ];
  });

export function causeOfDeletion(object: KubeObject): string {
  const account =
    object.type === TOKEN_SECRET_TYPE && object.metadata.annotations?.['kubernetes.io/service-account.name'];
  if (!account) return 'Something in the cluster, or someone, removed it during the wait.';
  return (
    `Kubernetes deletes a token Secret whose service account is missing. Make the ServiceAccount "${account}" first: ` +
    'refer to its name in the annotation, and take any reference to this Secret out of the account.'
  );
}

export async function causesOfStuckDelete(object: KubeObject, session: Session): Promise<string> {
  const finalizers = [...(object.metadata.finalizers ?? []), ...arrayOf(dig(object, 'spec', 'finalizers'))];
  const causes = await withinOwnLimit(session, async (limited) => [
    ...(finalizers.length ? [`It is held by the finalizers ${finalizers.join(', ')}.`] : []),
    ...arrayOf(object.kind === 'Namespace' ? dig(object, 'status', 'conditions') : [])
      .filter((condition) => dig(condition, 'status') === 'True')
      .map((condition) => String(dig(condition, 'message'))),
    ...(await holders(object, limited)),
  ]);
  return `${causes}\n\nThe deletion goes on in the cluster, and the resource stays in state.`;
}

async function holders(object: KubeObject, session: Search): Promise<string[]> {
  const {namespace, name} = object.metadata;
  if (object.kind === 'Pod')
    return object.metadata.finalizers?.length ? [] : ['Its node has not confirmed that it stopped.'];
  const claim = objectOf(dig(object, 'spec', 'claimRef'));
  if (object.kind === 'PersistentVolume' && dig(object, 'status', 'phase') === 'Bound')
    return [`It waits for the claim ${claim.namespace}/${claim.name}, which is bound to it.`];
  const pods =
    object.kind === CLAIMS.kind
      ? (await collect(PODS, {namespace}, session)).filter((pod) => claimsOf(pod).includes(name ?? ''))
      : await podsOf(object, session);
  return pods.length ? [`It waits for ${podNames(pods).toLowerCase()}.`] : [];
}

async function collect(api: ApiKind, filter: Omit<ListOptions, 'signal'>, session: Search): Promise<KubeObject[]> {
  const found: KubeObject[] = [];
  try {
    for await (const item of session.client.list(api, {...session, ...filter}))
      if (found.push(item) === MOST_LISTED) break;
  } catch (error) {
    session.unread.set(api.plural, error);
  }
  return found;
}

async function podsOf(object: KubeObject, session: Search): Promise<KubeObject[]> {
  if (object.kind === 'Pod') return [object];
  if (!POD_OWNERS.includes(object.kind ?? '')) return [];
  const selector = objectOf(dig(object, 'spec', 'selector'));
  const labelSelector = selectorText(object.kind === 'ReplicationController' ? {matchLabels: selector} : selector);
  return labelSelector ? collect(PODS, {namespace: object.metadata.namespace, labelSelector}, session) : [];
}

/** The distinct warning events about one object, newest first. */
function warningsAbout(uid: string | undefined, events: KubeObject[]): string[] {
  const time = (event: KubeObject) =>
    String(event.lastTimestamp ?? event.eventTime ?? event.metadata.creationTimestamp);
  const about = events.filter((event) => dig(event, 'involvedObject', 'uid') === uid);
  const newest = about.sort((a, b) => time(b).localeCompare(time(a)));
  return newest
    .filter((event, i) => newest.findIndex(({reason}) => reason === event.reason) === i)
    .map(({reason, message, count}) => `${reason}: ${message}${Number(count) > 1 ? ` (${count} times)` : ''}`);
}

function podNames(pods: KubeObject[]): string {
  const names = pods.slice(0, NAMES_SHOWN).map(({metadata}) => metadata.name);
  const more = pods.length > names.length ? ` and ${pods.length - names.length} more` : '';
  return `${pods.length > 1 ? 'Pods' : 'Pod'} ${names.join(', ')}${more}`;
}

function describePods(pods: KubeObject[], events: KubeObject[]): string[] {
  const explained = pods.map((pod) => ({pod, cause: causeOfPod(pod, warningsAbout(pod.metadata.uid, events)[0])}));
  // Pods with one fault still differ in their own names and in how often they have tried.
  const groups = groupBy(explained, ({pod, cause}) =>
    cause.replaceAll(pod.metadata.name ?? '', '').replace(/ ?\(?\d+ times\)?/g, ''),
  );
  const largest = [...groups.values()].sort((a, b) => b.length - a.length).slice(0, MOST_LINES);
  return largest.map((group) => `${podNames(group.map(({pod}) => pod))}: ${group.at(-1)?.cause}`);
}

/** The controller deletes a failed pod at once, so the only trace of it is how often the pod was created. */
async function recreations({metadata}: KubeObject, stuck: KubeObject[], session: Search): Promise<string[]> {
  const fieldSelector = `involvedObject.uid=${metadata.uid},reason=SuccessfulCreate`;
  const events = await collect(EVENTS, {namespace: metadata.namespace, fieldSelector}, session);
  return events.flatMap(({message, count}) => {
    const name = /\bPod (\S+) in StatefulSet/.exec(String(message))?.[1];
    const isHealthy = stuck.length > 0 && !stuck.some((pod) => pod.metadata.name === name);
    if (!name || isHealthy || Number(count) < SUSPICIOUS_CREATIONS || /Claim /.test(String(message))) return [];
    return [`Pod ${name} keeps being re-created (${count} times), as happens each time that it fails or is evicted.`];
  });
}

const claimsOf = (pod: KubeObject): string[] =>
  arrayOf(dig(pod, 'spec', 'volumes'))
    .map((volume) => dig(volume, 'persistentVolumeClaim', 'claimName'))
    .filter((name) => typeof name === 'string');

async function claimTroubles(pods: KubeObject[], events: KubeObject[], session: Search): Promise<string[]> {
  const namespace = pods[0]?.metadata.namespace;
  const names = [...new Set(pods.flatMap(claimsOf))].slice(0, MOST_LINES);
  const troubles = names.map(async (name) => {
    const claim = await session.client.get({api: CLAIMS, namespace, name}, session);
    if (!claim) return [`Claim ${name} does not exist.`];
    if (claim.metadata.deletionTimestamp) return [`Claim ${name} is being deleted.`];
    if (dig(claim, 'status', 'phase') === 'Bound') return [];
    return [[`Claim ${name} is not bound.`, ...warningsAbout(claim.metadata.uid, events).slice(0, 1)].join(' ')];
  });
  const unread = (error: unknown) => (session.unread.set(CLAIMS.plural, error), []);
  return (await Promise.all(troubles.map((trouble) => trouble.catch(unread)))).flat();
}
