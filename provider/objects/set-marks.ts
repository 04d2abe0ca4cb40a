// The marks by which an object shows that a Helm release or a bundle has it.
import type {KubeObject} from './object.ts';

export const RELEASE_NAME = 'meta.helm.sh/release-name';
const INVENTORY_PREFIX = 'bowline-bundle-';

/** hashicorp/helm writes under the name of its executable. */
export const isHelmManager = (manager: string): boolean =>
  manager === 'helm' || manager.startsWith('terraform-provider-helm');

/** The name of the bundle whose inventory this is. */
export const bundleRecordedIn = ({metadata: {name = '', annotations = {}}}: KubeObject): string | undefined =>
  name.startsWith(INVENTORY_PREFIX) && annotations['applyset.kubernetes.io/tooling']?.startsWith('bowline/')
    ? name.slice(INVENTORY_PREFIX.length)
    : undefined;

/** A member, a hook, a release's record or a bundle's inventory. What `helm template` printed for kubectl is none. */
export function isPartOfSet(object: KubeObject): boolean {
  const {labels = {}, annotations = {}, managedFields = []} = object.metadata;
  const managers = managedFields.map(({manager = ''}) => manager);
  return (
    (RELEASE_NAME in annotations && labels['app.kubernetes.io/managed-by'] === 'Helm') ||
    ('helm.sh/hook' in annotations && managers.some(isHelmManager)) ||
    object.type === 'helm.sh/release.v1' ||
    ('applyset.kubernetes.io/part-of' in labels && managers.includes('bowline-bundle')) ||
    bundleRecordedIn(object) !== undefined
  );
}
