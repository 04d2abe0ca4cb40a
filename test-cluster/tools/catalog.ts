import {ARCH, OS, PLATFORM} from '../../provider/support/release.ts';

export const toolNames = [
  'etcd',
  'helm',
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'kubectl',
  'kustomize',
  'terraform',
  'tofu',
] as const;
export type ToolName = (typeof toolNames)[number];

/** A file that its maker publishes, and the file that holds its SHA-256. */
export interface Release {
  url: string;
  checksumsUrl: string;
}

export interface Tool {
  condaPackage: string;
  versionArguments: string[];
  defaultVersion(env: NodeJS.ProcessEnv): string;
  release(version: string): Release;
}

/** Downloads need a whole version: the known patch of that series, or else its first release. */
const exact = (version: string, known: Record<string, string>): string =>
  known[version] ?? [...version.split('.'), '0', '0'].slice(0, 3).join('.');

export function hashicorpRelease(product: string, version: string): Release {
  const stem = `https://releases.hashicorp.com/${product}/${version}/${product}_${version}`;
  return {url: `${stem}_${PLATFORM}.zip`, checksumsUrl: `${stem}_SHA256SUMS`};
}

const kubernetesTool = (name: ToolName, condaPackage: string, versionArguments: string[]): Tool => ({
  condaPackage,
  versionArguments,
  defaultVersion: (env) => env.KUBERNETES_VERSION || '1.34',
  release(version) {
    const patch = exact(version, {'1.30': '1.30.3', '1.34': '1.34.3'});
    const url = `https://dl.k8s.io/release/v${patch}/bin/${OS}/${ARCH}/${name}`;
    return {url, checksumsUrl: `${url}.sha256`};
  },
});

export const catalog: Record<ToolName, Tool> = {
  etcd: {
    condaPackage: 'etcd',
    versionArguments: ['--version'],
    defaultVersion: () => '3',
    release(version) {
      const tag = `v${exact(version, {'3': '3.5.21', '3.5': '3.5.21'})}`;
      const folder = `https://github.com/etcd-io/etcd/releases/download/${tag}`;
      const extension = OS === 'linux' ? 'tar.gz' : 'zip';
      return {url: `${folder}/etcd-${tag}-${OS}-${ARCH}.${extension}`, checksumsUrl: `${folder}/SHA256SUMS`};
    },
  },
  helm: {
    condaPackage: 'kubernetes-helm',
    versionArguments: ['version', '--short'],
    defaultVersion: () => '4',
    release(version) {
      const url = `https://get.helm.sh/helm-v${exact(version, {'3': '3.19.0', '4': '4.2.0'})}-${OS}-${ARCH}.tar.gz`;
      return {url, checksumsUrl: `${url}.sha256sum`};
    },
  },
  'kube-apiserver': kubernetesTool('kube-apiserver', 'kubernetes-server', ['--version']),
  'kube-controller-manager': kubernetesTool('kube-controller-manager', 'kubernetes-server', ['--version']),
  'kube-scheduler': kubernetesTool('kube-scheduler', 'kubernetes-server', ['--version']),
  kubectl: kubernetesTool('kubectl', 'kubernetes-client', ['version', '--client']),
  kustomize: {
    condaPackage: 'kustomize',
    versionArguments: ['version'],
    defaultVersion: () => '5',
    release(version) {
      const patch = exact(version, {'5': '5.8.1', '5.8': '5.8.1'});
      const folder = `https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize/v${patch}`;
      return {url: `${folder}/kustomize_v${patch}_${PLATFORM}.tar.gz`, checksumsUrl: `${folder}/checksums.txt`};
    },
  },
  terraform: {
    condaPackage: 'terraform',
    versionArguments: ['version'],
    defaultVersion: () => '1.15',
    release: (version) => hashicorpRelease('terraform', exact(version, {'1.5': '1.5.7', '1.15': '1.15.5'})),
  },
  tofu: {
    condaPackage: 'opentofu',
    versionArguments: ['version'],
    defaultVersion: () => '1.11',
    release(version) {
      const patch = exact(version, {'1.11': '1.11.5'});
      const stem = `https://github.com/opentofu/opentofu/releases/download/v${patch}/tofu_${patch}`;
      return {url: `${stem}_${PLATFORM}.zip`, checksumsUrl: `${stem}_SHA256SUMS`};
    },
  },
};

export const isToolName = (name: string): name is ToolName => Object.hasOwn(catalog, name);

/** Whether `actual` is in the series `wanted`: 1.5.7 is in 1.5, and 1.15.5 is not in 1.1. */
export function versionFits(name: ToolName, actual: string, wanted: string): boolean {
  const tooOldForKubernetes = name === 'etcd' && /^3\.[0-3]\./.test(actual);
  return !tooOldForKubernetes && `${actual}.`.startsWith(`${wanted}.`);
}
