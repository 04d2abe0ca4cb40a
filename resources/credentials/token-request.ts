import type {V1BoundObjectReference, V1TokenRequestSpec} from '@kubernetes/client-node';
import {untilCreated} from '../../provider/engine/reads/background-creates.ts';
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import type {ClusterResource, Session} from '../../provider/engine/session/session.ts';
import {reader} from '../../provider/engine/typed/reader.ts';
import {SERVICE_ACCOUNTS} from '../../provider/objects/built-in.ts';
import {describeRef, shortId} from '../../provider/objects/reference.ts';
import {
  amend,
  block,
  dig,
  expand,
  idField,
  int,
  kindOf,
  list,
  looseShape,
  objectOf,
  refOf,
  rules,
  shape,
  single,
  string,
  textAt,
  valueAt,
  type Json,
  type State,
} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {issuedOnce, transient} from './issued.ts';

const SHORTEST_LIFE_SECONDS = 600;

const boundObject = shape<V1BoundObjectReference>({
  apiVersion: string('The API version of the object.'),
  kind: string('Pod, Secret or Node.'),
  name: string('The name of the object.'),
  uid: string('The uid that the object must have.'),
});

const BOUND = 'An object whose deletion ends the token.';
const SPEC = 'What the token is good for.';

const spec = shape<V1TokenRequestSpec>({
  audiences: list('Who is to accept the token. Defaults to the API server.').serverDefault(),
  expirationSeconds: int('How long it is to last.', rules.between(SHORTEST_LIFE_SECONDS)).serverDefault(),
  boundObjectRef: block(BOUND, boundObject).serverDefault(),
});

async function requestToken(state: State, wanted: Json | undefined, session: Session) {
  const ref = refOf(SERVICE_ACCOUNTS, state);
  if (!ref.name) throw new Problem('A name is needed', 'Set metadata.name to that of a ServiceAccount.', ['metadata']);
  await untilCreated(ref, session);
  const body = {apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec: objectOf(wanted)};
  const answer = await withErrorContext({action: `get a token for ${describeRef(ref)}`}, () =>
    session.client.post(ref, 'token', body, session),
  );
  return {id: shortId(ref), granted: objectOf(answer.spec), status: objectOf(answer.status)};
}

/** A token names the account that it was issued for. */
function accountUidIn(state: State): string | undefined {
  const [, claims = ''] = (textAt(state, 'token') ?? '').split('.');
  try {
    const uid = dig(JSON.parse(Buffer.from(claims, 'base64url').toString()), 'kubernetes.io', 'serviceaccount', 'uid');
    return typeof uid === 'string' ? uid : undefined;
  } catch {
    return undefined;
  }
}

const request = kindOf(
  {
    doc: 'A token for a ServiceAccount. It is issued once and kept in state; replace it to renew it.',
    api: SERVICE_ACCOUNTS,
  },
  looseShape({
    id: idField,
    metadata: transient(namespacedMetadata()).with({doc: 'The name and namespace of the ServiceAccount.'}),
    spec: block(SPEC, spec).serverDefault().immutable(),
    token: string('The bearer token.').readOnly().sensitive(),
  }),
);

export const tokenRequest: ClusterResource = {
  ...issuedOnce(request, async (model, planned, session) => {
    const {id, granted, status} = await requestToken(planned, model.spec, session);
    const asked = valueAt(planned, 'spec', 'expiration_seconds');
    if (typeof asked === 'number' && Number(granted.expirationSeconds) < asked) {
      const detail = `The cluster granted ${granted.expirationSeconds} of the ${asked} seconds.`;
      session.diagnostics.warn('The token expires early', detail, ['spec', 0, 'expiration_seconds']);
    }
    return {id, model: {...model, spec: {...granted, ...objectOf(model.spec)}, token: status.token}};
  }),
  storedUid: accountUidIn,
  liveUid: async (state, session) => (await session.client.get(refOf(SERVICE_ACCOUNTS, state), session))?.metadata.uid,
};

const ephemeralShape = looseShape({
  metadata: single(
    'The ServiceAccount.',
    looseShape({name: string('Its name.').required(), namespace: string('Its namespace.').required()}),
  ),
  spec: single(SPEC, amend(spec, {boundObjectRef: single(BOUND, boundObject)})),
  token: string('The bearer token.').serverDefault(),
  expirationTimestamp: string('When the token expires.').serverDefault(),
});

export const ephemeralToken = reader(
  'A token for a ServiceAccount that is issued anew in each run and never stored.',
  ephemeralShape,
  async (config, session) => {
    const {status} = await requestToken(config, expand(ephemeralShape, config).spec, session);
    return {token: String(status.token), expiration_timestamp: String(status.expirationTimestamp)};
  },
);
