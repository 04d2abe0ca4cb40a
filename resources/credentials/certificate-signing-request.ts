import type {V1CertificateSigningRequestSpec} from '@kubernetes/client-node';
import {importedRef} from '../../provider/engine/reads/identity.ts';
import {fetchExisting} from '../../provider/engine/reads/live.ts';
import type {ClusterResource} from '../../provider/engine/session/session.ts';
import {configFor} from '../../provider/engine/typed/generate-config.ts';
import {reader} from '../../provider/engine/typed/reader.ts';
import {NAMESPACES} from '../../provider/objects/built-in.ts';
import {describeRef, refTo} from '../../provider/objects/reference.ts';
import {underDeprecatedName} from '../../provider/schema/declared.ts';
import {
  amend,
  block,
  bool,
  expand,
  flatten,
  idField,
  int,
  kindOf,
  list,
  looseShape,
  objectOf,
  rules,
  scalar,
  scalars,
  set,
  shape,
  single,
  string,
  timeLimit,
  timeoutsField,
  unsupported,
  valueAt,
  within,
  type JsonObject,
  type KindOptions,
  type Shape,
} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {issuedOnce, transient} from './issued.ts';
import {certificateOf, sign, signingRequests} from './signing.ts';

const CURRENT = 'kubernetes_certificate_signing_request_v1';
const OLD = 'kubernetes_certificate_signing_request';
const TIMEOUTS = {create: 5};
const SHORTEST_LIFE_SECONDS = 600;
/** What v1beta1 assumed, and v1 wants said. */
const OLD_DEFAULT_USAGES = ['digital signature', 'key encipherment'];

const SPEC = 'What is to be signed, and by whom.';
const USAGES = 'What the key may be used for, such as `client auth`.';
const REQUESTER = unsupported('The server records who asked.');

const isTooShort = (seconds: unknown) =>
  typeof seconds === 'number' && seconds !== 0 && seconds < SHORTEST_LIFE_SECONDS;

const spec = shape<V1CertificateSigningRequestSpec>(
  {
    request: scalar('The PKCS#10 request, as PEM.', scalars.encodedText).required(),
    signerName: string('Who is to sign it, such as `kubernetes.io/kube-apiserver-client`.').required(),
    usages: set(USAGES),
    expirationSeconds: int('How long the certificate is to last: 600 or more. The signer may choose otherwise.'),
    extra: REQUESTER,
    groups: REQUESTER,
    uid: REQUESTER,
    username: REQUESTER,
  },
  {
    check(config, report) {
      if (!isTooShort(config.expiration_seconds)) return;
      const detail = `Kubernetes takes no less than ${SHORTEST_LIFE_SECONDS}, so the signer chooses the lifetime.`;
      report.warn('expiration_seconds is ignored', detail, ['expiration_seconds']);
    },
  },
);

const autoApprove = bool('Approves the request as its author. When off, someone else has to.').default(true).local();
const certificate = string('The certificate that was issued, as PEM.');

function signingRequest(
  specShape: Shape,
  behaviour: Omit<KindOptions, 'api'>,
  assumed: JsonObject = {},
): ClusterResource {
  const whole = looseShape({
    id: idField,
    metadata: transient(clusterMetadata(rules.pathSegment)).immutable(),
    spec: block(SPEC, specShape).required().immutable(),
    autoApprove,
    certificate: certificate.readOnly(),
    timeouts: within({update: undefined, delete: undefined})(timeoutsField(TIMEOUTS)),
  });
  const issued = issuedOnce(kindOf({...behaviour, api: signingRequests}, whole), async (model, planned, session) => {
    const wanted = {...assumed, ...objectOf(model.spec)};
    if (isTooShort(wanted.expirationSeconds)) delete wanted.expirationSeconds;
    const order = {metadata: objectOf(model.metadata), spec: wanted, source: {shape: whole, state: planned}};
    const signed = await sign({...order, milliseconds: timeLimit(planned, 'create', TIMEOUTS)}, session);
    const {name = '', uid, resourceVersion} = signed.metadata;
    const metadata = {...order.metadata, name, uid, resourceVersion};
    return {id: name, model: {...model, metadata, certificate: certificateOf(signed)}};
  });
  return {
    ...issued,
    move: async (type, version, json) => ([OLD, CURRENT].includes(type) ? issued.upgrade(version, json) : undefined),

    async import(from, session) {
      const ref = importedRef(signingRequests, from);
      const live = await fetchExisting('import', ref, session);
      if (!certificateOf(live))
        throw new Problem(`Cannot import ${describeRef(ref)}`, 'No certificate has been issued for it yet.');
      return {state: {...flatten(whole, {...live, certificate: certificateOf(live)}), id: ref.name}};
    },
    generateConfig: (state) => configFor(whole, state),

    // The request is gone, and a certificate belongs to the cluster as a whole, whose first namespace stands for it.
    liveUid: async (_state, session) =>
      (await session.client.get(refTo(NAMESPACES, 'kube-system'), session))?.metadata.uid,
  };
}

export const current = signingRequest(spec, {
  doc: 'A certificate from a signer of the cluster. It is issued once and kept in state; the request is deleted.',
});

const older = signingRequest(
  amend(spec, {signerName: (field) => field.with({required: false}), expirationSeconds: undefined}),
  {
    doc: `The old name of ${CURRENT}.`,
    adjustPlan(planned, {prior}, report) {
      if (!prior && !valueAt(planned, 'spec', 'signer_name')) {
        const detail = `The API that chose a signer by itself is gone. Move to ${CURRENT} and set signer_name.`;
        report.error('A signer is needed', detail, ['spec', 0, 'signer_name']);
      }
      return planned;
    },
  },
  {usages: OLD_DEFAULT_USAGES},
);

export const old = underDeprecatedName(
  older,
  OLD,
  `Use ${CURRENT}. A moved block renames it and keeps the certificate.`,
);

const ephemeralSpec = amend(
  spec,
  {usages: list(USAGES), expirationSeconds: int('How long it is to last.', rules.between(SHORTEST_LIFE_SECONDS))},
  {check: undefined},
);

const ephemeralShape = looseShape(
  {
    metadata: single('The request.', looseShape({name: string('Its name while it exists.').required()})),
    spec: single(SPEC, ephemeralSpec),
    autoApprove,
    certificate: certificate.serverDefault(),
  },
  {
    check(config, report) {
      for (const name of ['metadata', 'spec'])
        if (config[name] === null) report.error('Missing block', `A ${name} block is required.`);
    },
  },
);

export const ephemeral = reader(
  'A certificate that is issued anew in each run and never stored.',
  ephemeralShape,
  async (config, session) => {
    const model = expand(ephemeralShape, config);
    const order = {metadata: objectOf(model.metadata), spec: objectOf(model.spec)};
    const source = {shape: ephemeralShape, state: config};
    const milliseconds = timeLimit(config, 'create', TIMEOUTS);
    return {certificate: certificateOf(await sign({...order, source, milliseconds}, session))};
  },
);
