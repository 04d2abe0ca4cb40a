// From a manifest in YAML to the object that it asks for. There a null is a value, and a number is never text.
import {isObject, isScalar, objectOf, type Json, type JsonObject} from '../support/json.ts';
import {builtInKind} from './built-in.ts';
import {contentOf, wantedBy} from './content.ts';
import type {KubeObject} from './object.ts';
import type {FieldPath} from './path.ts';

const named = (text: string) => new Set(text.split(/\s+/));

// A plan needs no cluster, so these come without a schema. A test holds them to the declarations.
const TEXT_MAPS = named(`annotations binaryData data labels matchLabels nodeSelector options parameters selector
  stringData userAnnotations volumeAttributes`);
const QUANTITY_MAPS = named('default defaultRequest hard limits max maxLimitRequestRatio min podFixed requests');
const TEXT_LISTS = named(`accessModes add addresses admissionReviewVersions apiGroups apiVersions args categories cidrs
  clusterIPs command conversionReviewVersions drop except externalIPs finalizers hostnames hosts ipFamilies
  loadBalancerSourceRanges matchLabelKeys mismatchLabelKeys monitors mountOptions nameservers namespaces nonResourceURLs
  operations policyTypes portals requests resourceNames resources scopes searches shortNames targetWWNs validationActions
  values verbs volumeLifecycleModes wwids`);
/** Lists and maps of text elsewhere, which hold other things here. */
const EXCEPTIONS = /(xitCodes\.values|subsets\.addresses|devices\.requests|opaque\.parameters)$/;

type Holding = 'text' | 'quantities' | 'numbers' | undefined;

/** What the items of a list or the values of a map are, in one of Kubernetes' own kinds. */
function holdingOf(holder: Json, path: FieldPath, kind: string): Holding {
  const fields = path.filter((step) => typeof step === 'string');
  const name = fields.at(-1) ?? '';
  if (Array.isArray(holder) && (name === 'supplementalGroups' || /xitCodes$/.test(fields.at(-2) ?? '')))
    return 'numbers';
  if (EXCEPTIONS.test(fields.join('.')) || typeof path.at(-1) === 'number') return undefined;
  if (Array.isArray(holder)) return TEXT_LISTS.has(name) ? 'text' : undefined;
  if (name === 'selector') return /^(Service|ReplicationController)$/.test(kind) ? 'text' : undefined;
  if (name === 'nodeSelector' && 'nodeSelectorTerms' in objectOf(holder)) return undefined;
  if (name === 'parameters' && kind === 'IngressClass') return undefined;
  if (name === 'overhead') return kind === 'RuntimeClass' ? undefined : 'quantities';
  if (name === 'capacity') return kind === 'PersistentVolume' ? 'quantities' : undefined;
  return TEXT_MAPS.has(name) ? 'text' : QUANTITY_MAPS.has(name) ? 'quantities' : undefined;
}

/** Beyond its metadata, only the server knows the fields of a custom object or of a definition's schema. */
const isOpaque = (path: FieldPath, kind: string) =>
  kind ? path.at(-1) === 'openAPIV3Schema' || path.at(-1) === 'opaque' : path.length === 1 && path[0] !== 'metadata';

const ZEROS = {text: '', quantities: '0', numbers: 0};

/** The server reads a null in a list or a map as the empty value of its type. */
function withZerosForNulls(json: Json | undefined, path: FieldPath, kind: string): Json | undefined {
  if ((!Array.isArray(json) && !isObject(json)) || isOpaque(path, kind)) return json;
  const holding = holdingOf(json, path, kind);
  const zero = holding ? ZEROS[holding] : Array.isArray(json) ? {} : null;
  const visit = (item: Json | undefined, step: string | number) =>
    item === null ? zero : withZerosForNulls(item, [...path, step], kind);
  if (Array.isArray(json)) return json.map((item, i) => visit(item, i) ?? null);
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, visit(item, key)]));
}

/** As `wantedBy`, for what Helm or kubectl would send as it is. */
export function renderedObject(manifest: JsonObject): KubeObject {
  const kind = builtInKind(manifest);
  const filled = objectOf(withZerosForNulls(manifest, [], kind));
  if (!kind) {
    const sections = Object.entries(contentOf(filled)).filter(([, section]) => section !== null);
    return {...Object.fromEntries(sections), metadata: wantedBy({metadata: filled.metadata}).metadata};
  }
  const {stringData, ...rest} = filled;
  // Encoded, a number would pass for the text that was written.
  return kind === 'Secret' && Object.values(objectOf(stringData)).some(isUnquoted)
    ? {...wantedBy(rest), stringData}
    : wantedBy(filled);
}

const isUnquoted = (json: Json | undefined) => isScalar(json) && typeof json !== 'string';

/** Where the object has a number or a boolean, and is known to take only text. YAML has lost how that was spelled. */
export function unquotedPaths(object: JsonObject): FieldPath[] {
  const kind = builtInKind(object);
  function visit(json: Json | undefined, path: FieldPath): FieldPath[] {
    if ((!Array.isArray(json) && !isObject(json)) || isOpaque(path, kind)) return [];
    const holdsText = holdingOf(json, path, kind) === 'text';
    return [...(Array.isArray(json) ? json.entries() : Object.entries(json))].flatMap(([step, item]) => {
      const at = [...path, typeof step === 'string' && holdsText ? {key: step} : step];
      const takesText = holdsText || (step === 'value' && path.at(-2) === 'env');
      return takesText && isUnquoted(item) ? [at] : visit(item, at);
    });
  }
  return visit(object, []);
}
