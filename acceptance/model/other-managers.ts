// What others write to an object that Terraform manages.
import {arrayOf, dig, objectOf, type JsonObject} from '../../provider/support/json.ts';
import {withValue, type JsonPath} from './json-paths.ts';

export const OTHER_MANAGER = 'example-controller';
const KEY = 'example.com/theirs';
const FINALIZERS = ['metadata', 'finalizers'];
const SIZE = ['spec', 'resources', 'requests', 'storage'];

interface Write {
  /** Given the live object and what its configuration says. */
  applies(live: JsonObject, written: JsonObject): boolean;
  change(object: JsonObject): JsonObject;
  status?(object: JsonObject): JsonObject;
  /** It only adds, and every later update must keep that. */
  isAddition?: boolean;
  /** No one configuration describes the result, so the plan is only checked not to delete, and the sequence ends. */
  isLast?: boolean;
}

const adding = (path: JsonPath, applies: Write['applies'] = () => true): Write => ({
  applies,
  change: (object) => withValue(object, [...path, KEY], 'theirs'),
  isAddition: true,
});

const isClaimIn = (phase: string) => (live: JsonObject) =>
  live.kind === 'PersistentVolumeClaim' && dig(live, 'status', 'phase') === phase;

const bound = (claim: JsonObject): JsonObject => ({
  phase: 'Bound',
  accessModes: dig(claim, 'spec', 'accessModes'),
  capacity: {storage: dig(claim, ...SIZE)},
});

export const WRITES: Record<string, Write> = {
  'adds a label': adding(['metadata', 'labels']),
  'adds an annotation': adding(['metadata', 'annotations']),
  'annotates the pods': adding(['spec', 'template', 'metadata', 'annotations'], ({kind}) =>
    ['Deployment', 'DaemonSet', 'StatefulSet'].includes(String(kind)),
  ),
  'adds a finalizer': {
    applies: () => true,
    change: (object) => withValue(object, FINALIZERS, [...new Set([...arrayOf(dig(object, ...FINALIZERS)), KEY])]),
    isAddition: true,
  },
  scales: {
    applies: (live, written) => 'replicas' in objectOf(live.spec) && !('replicas' in objectOf(written.spec)),
    change: (object) => withValue(object, ['spec', 'replicas'], 5),
  },
  'binds the claim': {
    applies: isClaimIn('Pending'),
    change: (claim) => withValue(claim, ['spec', 'volumeName'], dig(claim, 'spec', 'volumeName') ?? 'pvc-theirs'),
    status: bound,
  },
  'grows the claim': {
    applies: (live) => isClaimIn('Bound')(live) && Boolean(dig(live, 'spec', 'storageClassName')),
    change: (claim) => withValue(claim, SIZE, '100Gi'),
    status: bound,
    isLast: true,
  },
};
