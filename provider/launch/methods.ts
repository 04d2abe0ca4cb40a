// Terraform's first launch of each command only asks what the provider offers, so that one never loads the bundle.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {own} from '../support/json.ts';
import {lazy} from '../support/lazy.ts';
import type {Description} from '../terraform/describe.ts';
import type {FindMethod, Method, Methods} from '../terraform/grpc.ts';
import {requireWithCache} from './code-cache.ts';
import {answerFile, type HelmMajor} from './served.ts';

const ENCODED: string[] = [
  'GetProviderSchema',
  'GetResourceIdentitySchemas',
  'GetFunctions',
] satisfies (keyof Description)[];

interface Bundle {
  service(major: HelmMajor | undefined): Promise<Methods>;
}

/** Undefined unless the build has put that method's answer in the package. */
export const encodedAnswer = (directory: string, name: string, major: HelmMajor | undefined): Method | undefined =>
  ENCODED.includes(name) ? async () => readFileSync(join(directory, answerFile(name, major))) : undefined;

/** The methods of the package in a directory. `digest` identifies its bundle. */
export function methodsIn(directory: string, digest: string, major: HelmMajor | undefined): FindMethod {
  const service = lazy(() => (requireWithCache(join(directory, 'provider.cjs'), digest) as Bundle).service(major));
  return async (name) => encodedAnswer(directory, name, major) ?? own(await service(), name);
}
