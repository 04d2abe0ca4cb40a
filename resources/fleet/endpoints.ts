import type {Fleet} from '../../provider/config/fleet.ts';
import {inCluster} from '../../provider/config/in-cluster.ts';
import {ConnectionProblem, withErrorContext} from '../../provider/engine/session/failures.ts';
import type {KubeObject, ObjectRef} from '../../provider/kube/index.ts';
import {describeRef} from '../../provider/objects/reference.ts';
import {
  block,
  bool,
  looseShape,
  namespaced,
  oneOf,
  refOf,
  rules,
  string,
  type State,
} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {Call} from '../../provider/terraform/provider.ts';
import {addressesOf, hasReadyEndpoint, sortedUnique} from './addresses.ts';
import {fleetReader, result} from './fleet-reader.ts';
import {selectClusters, selectionFields, Undecided} from './selection.ts';

const services = namespaced('v1', 'Service', 'services');
const ingresses = namespaced('networking.k8s.io/v1', 'Ingress', 'ingresses');

interface ClusterAddresses {
  cluster: string;
  exists?: boolean;
  /** The object, if its addresses count. */
  serving?: KubeObject;
  outage?: ConnectionProblem;
}

async function ask(
  fleet: Fleet,
  cluster: string,
  ref: ObjectRef,
  onlyReady: boolean,
  call: Call,
): Promise<ClusterAddresses> {
  try {
    return await inCluster(fleet, cluster, call, (session) =>
      withErrorContext({action: `read ${describeRef(ref)}`}, async () => {
        const brief = {...session, retry: 'short' as const};
        const object = await brief.client.get(ref, brief);
        const counts = object && (!onlyReady || (await hasReadyEndpoint(object, brief)));
        return {cluster, exists: object !== undefined, serving: counts ? object : undefined};
      }),
    );
  } catch (error) {
    if (error instanceof ConnectionProblem) return {cluster, outage: error};
    throw error;
  }
}

/** A data source has no earlier result to fall back on, and a shorter list would take addresses out of DNS. */
function judgeOutages(fleet: Fleet, answers: readonly ClusterAddresses[], config: State, call: Call): void {
  const outages = answers.flatMap(({cluster, outage}) => (outage ? [{cluster, outage}] : []));
  if (!outages.length) return;
  if (config.skip_unreachable === true && outages.length < answers.length) {
    for (const {cluster, outage} of outages) fleet.rememberOutage(cluster, outage, call.diagnostics);
    return;
  }
  const advice =
    config.skip_unreachable === true
      ? 'No selected cluster answered, so skip_unreachable does not apply.'
      : 'Its addresses may still be serving. Set skip_unreachable = true to go on without them.';
  throw new AggregateError(outages.map(({outage}) => new Problem(outage.summary, `${outage.detail}\n\n${advice}`)));
}

const texts = ['list', 'string'] as const;

export default fleetReader({
  doc: "The load-balancer addresses of one Service or Ingress over the provider's clusters.",
  arguments: looseShape({
    kind: oneOf('What to look for. Defaults to `Service`.', 'Service', 'Ingress'),
    metadata: block(
      'What it is called in every cluster.',
      looseShape({
        name: string('Its name.', rules.dnsSubdomain).required(),
        namespace: string('Its namespace. Defaults to `default`.', rules.dnsLabel),
      }),
    ).required(),
    ...selectionFields,
    onlyReady: bool('Takes addresses only from clusters where it, or a backend of the Ingress, has a ready endpoint.'),
    skipUnreachable: bool('Leaves out a cluster that cannot be reached, as long as another can. Otherwise an error.'),
  }),
  results: {
    ips: result(texts, 'All IP addresses, sorted as text and without duplicates.'),
    hostnames: result(texts, 'All host names, sorted and without duplicates.'),
    ips_by_cluster: result(['map', texts], 'The IP addresses of each cluster that answered, which may be none.'),
    hostnames_by_cluster: result(['map', texts], 'The host names of each cluster that answered, which may be none.'),
    unreachable_clusters: result(texts, 'The clusters that `skip_unreachable` left out.'),
  },

  async read(fleet, config, call) {
    const ref = refOf(config.kind === 'Ingress' ? ingresses : services, config);
    if (!ref.name) throw new Problem('A name is needed', `Say which ${ref.api.kind} to read.`, ['metadata', 0, 'name']);
    const clusters = selectClusters(fleet, config);
    const pending = clusters.find((cluster) => fleet.session(cluster, call).offline);
    if (pending)
      throw new Undecided(
        `The connection of cluster "${pending}" depends`,
        'Add depends_on for the resources that make it',
      );

    const answers = await Promise.all(
      clusters.map((cluster) => ask(fleet, cluster, ref, config.only_ready === true, call)),
    );
    judgeOutages(fleet, answers, config, call);
    const reached = answers.filter(({outage}) => !outage);
    if (reached.length && !reached.some(({exists}) => exists)) {
      const detail = 'The result is empty. Check the name, or add depends_on for the resource that makes it.';
      call.diagnostics.warn(`${describeRef(ref)} is in none of the selected clusters`, detail, ['metadata', 0, 'name']);
    }
    const byCluster = (form: 'ip' | 'hostname') =>
      Object.fromEntries(reached.map(({cluster, serving}) => [cluster, addressesOf(serving, form)]));
    const [ips, hostnames] = [byCluster('ip'), byCluster('hostname')];
    return {
      ips: sortedUnique(Object.values(ips).flat()),
      hostnames: sortedUnique(Object.values(hostnames).flat()),
      ips_by_cluster: ips,
      hostnames_by_cluster: hostnames,
      unreachable_clusters: answers.filter(({outage}) => outage).map(({cluster}) => cluster),
    };
  },
});
