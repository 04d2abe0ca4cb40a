// manifest_decode, manifest_decode_multi and manifest_encode.
import type {ProviderFunction} from '../../provider/terraform/provider.ts';
import type {Value} from '../../provider/terraform/value.ts';
import {toDynamic, toJson} from '../../provider/terraform/dynamic.ts';
import {asManifest, documentsIn, manifestsIn} from '../../provider/objects/manifests.ts';
import {encodeYaml} from '../../provider/objects/yaml/encode.ts';

export const decodeFunction: ProviderFunction = {
  summary: 'Reads one manifest from YAML',
  description:
    'Turns YAML or JSON text that holds one Kubernetes object into a value, reading scalars as kubectl does.',
  parameters: [{name: 'manifest', type: 'string', description: 'The text, with one document.'}],
  returns: 'dynamic',
  call([text]) {
    const [first, second] = documentsIn(String(text));
    if (!first) throw new Error('The YAML text holds no manifest');
    if (second) throw new Error(`The YAML text has a second manifest in ${second.place()}. Use manifest_decode_multi`);
    return toDynamic(asManifest(first.value, first.place));
  },
};

export function decodeMultiFunction(): ProviderFunction {
  // Terraform evaluates a `for_each` again for each of its instances.
  let latest: {text: Value | undefined; result: Value} | undefined;
  return {
    summary: 'Reads all manifests from YAML',
    description:
      'Turns YAML text into a list of its Kubernetes objects. Empty documents are skipped, and a List gives its items.',
    parameters: [{name: 'manifest', type: 'string', description: 'The text, with any number of documents.'}],
    returns: 'dynamic',
    call([text]) {
      if (!latest || latest.text !== text)
        latest = {text, result: toDynamic(manifestsIn(String(text)).map(({manifest}) => manifest))};
      return latest.result;
    },
  };
}

export const encodeFunction: ProviderFunction = {
  summary: 'Writes manifests as YAML',
  description: 'Turns a Kubernetes object into YAML text with sorted keys, or a list of them into a document each.',
  parameters: [{name: 'manifest', type: 'dynamic', description: 'An object, or a list of objects.'}],
  returns: 'string',
  call([value]) {
    const json = toJson(value);
    if (!Array.isArray(json)) return encodeYaml(asManifest(json, () => 'the argument'));
    return json.map((item, i) => `---\n${encodeYaml(asManifest(item, () => `item ${i + 1}`))}`).join('');
  },
};
