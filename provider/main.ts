import {registry} from '../resources/index.ts';
import {createProvider} from './config/registry.ts';
import type {HelmMajor} from './launch/served.ts';
import type {Methods} from './terraform/grpc.ts';
import type {Provider} from './terraform/provider.ts';
import {providerService} from './terraform/service.ts';
import {tuneForManySmallCalls} from './launch/tuning.ts';

export const provider = createProvider(registry);

/** The provider as hashicorp/helm of that major version, or without one as itself. */
export const providerAs = async (major: HelmMajor | undefined): Promise<Provider> =>
  major ? (await import('../resources/helm-provider/provider.ts')).createHelmProvider(registry, major) : provider;

/** What the package's first script takes from the bundle. */
export async function service(major: HelmMajor | undefined): Promise<Methods> {
  const served = await providerAs(major);
  const configure: Provider['configure'] = (...settings) => {
    served.configure(...settings);
    void tuneForManySmallCalls();
  };
  return providerService({...served, configure});
}
