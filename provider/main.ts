import {registry} from '../resources/index.ts';
import {createProvider} from './config/registry.ts';
import {lazy} from './support/lazy.ts';
import {prebuilt} from './launch/prebuilt.ts';
import {answerName, helmMajorServedBy, type HelmMajor} from './launch/served.ts';
import {ADDRESS, VERSION} from './support/release.ts';
import {describe} from './terraform/describe.ts';
import {launchedByTerraform, servePlugin} from './terraform/plugin.ts';
import type {Provider} from './terraform/provider.ts';
import {providerService} from './terraform/service.ts';
import {tuneForManySmallCalls} from './launch/tuning.ts';

const HELP = `Bowline ${VERSION}, a Kubernetes provider for Terraform and OpenTofu.

This is a plugin: Terraform starts it, and it does nothing when run by hand. To use it, write

  terraform {
    required_providers {
      kubernetes = { source = "${ADDRESS}" }
    }
  }

Options:
  --help     Print this text.
  --version  Print the version.
`;

export const provider = createProvider(registry);

/** The provider as hashicorp/helm of that major version, or without one as itself. */
export const providerAs = async (major: HelmMajor | undefined): Promise<Provider> =>
  major ? (await import('../resources/helm-provider/provider.ts')).createHelmProvider(registry, major) : provider;

async function serve(): Promise<void> {
  const major = helmMajorServedBy(process.env.BOWLINE_LAUNCHER);
  const served = await providerAs(major);
  const description = lazy(() => describe(served));
  const configure: Provider['configure'] = (...settings) => {
    served.configure(...settings);
    void tuneForManySmallCalls();
  };
  await servePlugin(
    providerService(
      {...served, configure},
      async (method) => prebuilt(answerName(method, major)) ?? (await description())[method],
    ),
  );
}

export function main(args: readonly string[]): void {
  if (args.includes('--help') || args.includes('-h')) process.stdout.write(HELP);
  else if (args.includes('--version')) process.stdout.write(`${VERSION}\n`);
  else if (launchedByTerraform()) {
    serve().catch((error: unknown) => {
      process.stderr.write(`Bowline cannot listen for Terraform: ${String(error)}\n`);
      process.exit(1);
    });
  } else {
    process.stderr.write(HELP);
    process.exitCode = 1;
  }
}
