// A construct for a custom kind: kubernetes_manifest with a typed manifest.
import {snakeCase} from '../../provider/schema/shape.ts';
import {textIn} from '../../provider/support/json.ts';
import {commentText} from './comments.ts';
import type {CustomKind} from './crds.ts';
import {manifestType, type TypeCompiler} from './manifest-type.ts';
import type {Flavour} from './toolchain.ts';

/** Such as `cert-manager.io/certificate-v1`. A group has a dot, which no module of the provider's has. */
export const moduleOf = ({group, kind, version}: CustomKind): string =>
  `${group}/${snakeCase(kind).replaceAll('_', '-')}-${version}`;

/** Such as `HTTPRouteV1Beta1`. */
export const classOf = ({kind, version}: CustomKind): string =>
  `${kind}-${version.replace(/(\d)([a-z])/g, '$1-$2')}`.replace(/(?:^|-+)(\w?)/g, (_, first: string) =>
    first.toUpperCase(),
  );

/** The module's files, by name. */
export async function customConstruct(
  custom: CustomKind,
  flavour: Flavour,
  compileType: TypeCompiler,
): Promise<Record<string, string>> {
  const [name, apiVersion] = [classOf(custom), `${custom.group}/${custom.version}`];
  const about = [
    `The kind ${custom.kind} of ${apiVersion}, as a \`kubernetes_manifest\`.`,
    textIn(custom.schema, 'description'),
    custom.deprecated && '@deprecated The CRD marks this version as deprecated.',
  ];
  const index = `import type {Construct} from 'constructs';
import * as untyped from '../../manifest';
import type {CustomManifest} from './manifest';

export type ${name}Manifest = CustomManifest;

export interface ${name}Config extends Omit<untyped.ManifestConfig, 'manifest'> {
  /** The object, without its apiVersion and kind. */
  readonly manifest: ${name}Manifest;
}

/**
 * ${commentText(about.filter(Boolean).join('\n\n')).replaceAll('\n', '\n * ')}
 */
export class ${name} extends untyped.Manifest {
  constructor(scope: Construct, id: string, config: ${name}Config) {
    const manifest = {...config.manifest, apiVersion: ${JSON.stringify(apiVersion)}, kind: ${JSON.stringify(custom.kind)}};
    super(scope, id, {...config, manifest});
  }
}
`;
  return {'index.ts': index, 'manifest.ts': await manifestType(custom, flavour, compileType)};
}
