// The arguments that name the object which a partial resource writes into.
import {DEFAULT_NAMESPACE, longId} from '../../provider/objects/reference.ts';
import {block, looseShape, rules, string, type State} from '../../provider/schema/index.ts';
import {targetOf} from '../shared/kind-arguments.ts';

const name = string('The name of the object.', rules.pathSegment).required().immutable();
const namespace = string('Its namespace, if its kind has one. Defaults to `default`.', rules.dnsLabel).immutable();
const metadata = (fields: Parameters<typeof looseShape>[0]) =>
  block('The object to change, which must exist.', looseShape(fields)).required();

export const clusterTarget = metadata({name});
export const namespacedTarget = metadata({name, namespace: namespace.default(DEFAULT_NAMESPACE)});

/** The arguments that name an object of any kind. */
export const anyTarget = {
  apiVersion: string('The API version of the object, such as `apps/v1`.').required().immutable(),
  kind: string('The kind of the object, such as `Deployment`.').required().immutable(),
  metadata: metadata({name, namespace}),
};

/** The `id` attribute as the incumbent writes it, with the namespace last. */
export function anyTargetId(state: State): string {
  const {namespace, ...ref} = targetOf(state);
  return longId(ref) + (namespace ? `,namespace=${namespace}` : '');
}

export const podTemplatePath = (kind: string): string[] =>
  kind === 'CronJob' ? ['spec', 'jobTemplate', 'spec', 'template'] : ['spec', 'template'];
