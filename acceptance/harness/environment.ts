import {join} from 'node:path';
import {ADDRESS, PLATFORM, VERSION} from '../../provider/support/release.ts';

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Run the acceptance tests with "make testacc".`);
  return value;
}

/** Whether the tests run on the simulated cluster, as against the user's own. */
export const simulated = !process.env.BOWLINE_ACC_KUBECONFIG;
export const kubeconfig = required(simulated ? 'BOWLINE_ACC_CLUSTER_KUBECONFIG' : 'BOWLINE_ACC_KUBECONFIG');
export const cli = required('BOWLINE_ACC_CLI');
export const mirror = required('BOWLINE_ACC_MIRROR');
export const packageInMirror = join(mirror, ADDRESS, VERSION, PLATFORM);
export const scratch = required('BOWLINE_ACC_SCRATCH');
