import {registry} from '../resources/index.ts';
import {createProvider} from './config/registry.ts';
import {lazy} from './support/lazy.ts';
import {prebuilt} from './launch/prebuilt.ts';
import {ADDRESS, VERSION} from './support/release.ts';
import {describe} from './terraform/describe.ts';
import {launchedByTerraform, servePlugin} from './terraform/plugin.ts';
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

export function main(args: readonly string[]): void {
  if (args.includes('--help') || args.includes('-h')) process.stdout.write(HELP);
  else if (args.includes('--version')) process.stdout.write(`${VERSION}\n`);
  else if (launchedByTerraform()) {
    const description = lazy(() => describe(provider));
    const configure: typeof provider.configure = (...settings) => {
      provider.configure(...settings);
      void tuneForManySmallCalls();
    };
    servePlugin(
      providerService({...provider, configure}, async (method) => prebuilt(method) ?? (await description())[method]),
    ).catch((error: unknown) => {
      process.stderr.write(`Bowline cannot listen for Terraform: ${String(error)}\n`);
      process.exit(1);
    });
  } else {
    process.stderr.write(HELP);
    process.exitCode = 1;
  }
}
