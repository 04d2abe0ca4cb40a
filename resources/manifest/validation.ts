// What is wrong with a kubernetes_manifest that can be told without a cluster.
import {namespaceIgnored} from '../../provider/engine/apply/create.ts';
import {isClusterWide, respeltKind} from '../../provider/objects/built-in.ts';
import {overlap, parsePaths} from '../../provider/objects/path.ts';
import {API_VERSION} from '../../provider/objects/reference.ts';
import {pathSegment, unmet} from '../../provider/schema/rules.ts';
import {textMapOf, textsOf, valueAt} from '../../provider/schema/state.ts';
import {validate} from '../../provider/schema/validate.ts';
import {dig, isObject, isScalar, textIn, UNKNOWN, type Json} from '../../provider/support/json.ts';
import {MAX_BYTES} from '../../provider/support/limits.ts';
import {deprecation, type Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {toJson} from '../../provider/terraform/dynamic.ts';
import type {Path, State} from '../../provider/terraform/value.ts';
import {pathRule, patternRule, validateConditions} from '../shared/wait.ts';
import {argumentShape} from './arguments.ts';

const IDENTITY_PATHS = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];

export function validateArguments(config: State, diagnostics: Diagnostics): void {
  validate(argumentShape, config, diagnostics);
  if (config.object != null)
    diagnostics.error('Invalid argument', 'object is read from the cluster. Set manifest instead.', ['object']);
  textsOf(config.sensitive_fields).forEach((text) => {
    if (!parsePaths([text]).some((path) => IDENTITY_PATHS.some((other) => overlap(path, other)))) return;
    const detail = `sensitive_fields cannot hide ${text}, which says what object this is.`;
    diagnostics.error('Invalid value', detail, ['sensitive_fields']);
  });
  const manifest = toJson(config.manifest);
  validateWait(config, diagnostics);
  if (manifest !== UNKNOWN) validateManifest(manifest, diagnostics);
}

function validateManifest(manifest: Json, diagnostics: Diagnostics): void {
  const refuse = (detail: string, ...path: Path) =>
    diagnostics.error('Invalid manifest', detail, ['manifest', ...path]);
  if (!isObject(manifest))
    return refuse('manifest must be one object. Read YAML text with provider::kubernetes::manifest_decode().');
  for (const key of ['apiVersion', 'kind'])
    if (manifest[key] !== UNKNOWN && (typeof manifest[key] !== 'string' || !manifest[key]))
      refuse(`manifest.${key} is missing, or is not text.`, key);
  const apiVersion = textIn(manifest, 'apiVersion');
  if (apiVersion && !API_VERSION.test(apiVersion))
    refuse('manifest.apiVersion must be a version such as "v1" or "apps/v1".', 'apiVersion');
  if (respeltKind(manifest)) refuse(`manifest.kind must be spelt "${respeltKind(manifest)}".`, 'kind');
  if (String(manifest.kind).endsWith('List') && Array.isArray(manifest.items)) {
    return refuse(
      `manifest is a ${manifest.kind}, and a resource holds one object. Use for_each over its items, which provider::kubernetes::manifest_decode_multi() returns.`,
    );
  }
  if (bytesIn(manifest) > MAX_BYTES) refuse('manifest is larger than 64 MB.');
  if (manifest.metadata === UNKNOWN) return;
  if (!dig(manifest, 'metadata', 'name') && !dig(manifest, 'metadata', 'generateName'))
    refuse('manifest.metadata.name is missing. Set it, or generateName.', 'metadata');
  for (const key of ['name', 'namespace']) {
    const value = dig(manifest, 'metadata', key) ?? '';
    const expectation = isScalar(value) ? value && unmet(pathSegment, String(value)) : value !== UNKNOWN && 'text';
    if (expectation) refuse(`manifest.metadata.${key} must be ${expectation}.`, 'metadata', key);
  }
  if (textIn(manifest, 'metadata', 'namespace') && isClusterWide(manifest))
    diagnostics.warn(...namespaceIgnored(String(manifest.kind)), ['manifest', 'metadata', 'namespace']);
}

function bytesIn(json: Json | undefined): number {
  if (typeof json === 'string') return Buffer.byteLength(json);
  if (!Array.isArray(json) && !isObject(json)) return 0;
  return Object.entries(json).reduce((sum, [key, value]) => sum + key.length + bytesIn(value), 0);
}

function validateWait(config: State, diagnostics: Diagnostics): void {
  const refuse = (detail: string, path: Path) => diagnostics.error('Invalid wait', detail, path);
  if (config.wait_for != null) {
    diagnostics.warn(...deprecation('wait_for', 'Put its fields in a wait block.'), ['wait_for']);
    for (const [path, pattern] of Object.entries(textMapOf(valueAt(config, 'wait_for', 'fields')))) {
      const expectation = unmet(pathRule, path) ?? unmet(patternRule, pattern);
      if (expectation) refuse(`wait_for.fields["${path}"] needs ${expectation}.`, ['wait_for']);
    }
  }
  validateConditions(config, diagnostics);
}
