import {labels} from '../../provider/schema/index.ts';
import {partialResource} from './partial-resource.ts';
import {mapSlot, slotted} from './keyed-entries.ts';
import {anyTarget, longId, namedKind} from './target.ts';

export default partialResource({
  doc: 'Some labels of an object that something else manages.',
  fields: {...anyTarget, labels: labels('The labels to set. All others are left alone.').required()},
  kind: namedKind,
  id: longId,
  ...slotted((model) => [mapSlot(model, 'labels', 'metadata', 'labels')]),
});
