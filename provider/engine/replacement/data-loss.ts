// A plan that deletes data says so, since "1 to destroy" does not.
import {CLAIMS} from '../../objects/built-in.ts';
import {kindsServedBy} from '../../objects/definition-changes.ts';
import {describeRef, refIn, shortId, type ApiKind} from '../../objects/reference.ts';
import {dataKindOf, deletesClaims, type DataKind} from '../../objects/storage.ts';
import {dig, textIn, type JsonObject} from '../../support/json.ts';
import type {Session} from '../session/session.ts';

const MOST_NAMED = 5;

type DataLoss = (object: JsonObject, session: Session) => Promise<string | undefined> | string | undefined;

const DATA_LOSS: Readonly<Record<DataKind, DataLoss>> = {
  PersistentVolumeClaim: () =>
    'Its volume and the data on it go with it, unless the reclaim policy of that volume is Retain.',

  PersistentVolume: (volume) =>
    dig(volume, 'spec', 'persistentVolumeReclaimPolicy') === 'Retain'
      ? 'The storage behind it is retained, but a claim that is bound to it loses its volume.'
      : 'The storage behind it and the data on it may go with it, since its reclaim policy is not Retain.',

  StatefulSet: (set) =>
    deletesClaims(set)
      ? 'The claims of its pods and their data go with it, since its retention policy says Delete for that case.'
      : undefined,

  async CustomResourceDefinition(definition, session) {
    const [api] = kindsServedBy(definition);
    const found = api && (await namesOf(api, undefined, session));
    return found === ''
      ? undefined
      : `Every ${textIn(definition, 'spec', 'names', 'kind')} in the cluster goes with it, whoever made it${found ? `: ${found}` : ''}.`;
  },

  async Namespace(namespace, session) {
    const found = await namesOf(CLAIMS, refIn(namespace).name, session);
    if (found === undefined) return 'Everything in it goes with it. It could not be looked into, and may hold claims.';
    return found ? `Everything in it goes with it, including these claims and their data: ${found}.` : undefined;
  },
};

/** The first few names; undefined if the objects cannot be listed. */
async function namesOf(api: ApiKind, namespace: string | undefined, session: Session): Promise<string | undefined> {
  if (session.offline) return undefined;
  const names: string[] = [];
  const options = {
    ...session,
    onWarning: undefined,
    retry: 'short' as const,
    namespace,
    pageSize: MOST_NAMED + 1,
    metadataOnly: true,
  };
  try {
    for await (const object of session.client.list(api, options)) {
      if (names.length === MOST_NAMED) return `${names.join(', ')} and more`;
      names.push(shortId(refIn(object)));
    }
    return names.join(', ');
  } catch {
    session.signal.throwIfAborted();
    return undefined;
  }
}

/** For a plan that deletes this object, given as state has it. */
export async function warnOfDataLoss(object: JsonObject, session: Session): Promise<void> {
  const kind = dataKindOf(object);
  const loss = kind && (await DATA_LOSS[kind](object, session));
  if (loss) session.diagnostics.warn(`Deleting ${describeRef(refIn(object))} deletes data`, loss);
}
