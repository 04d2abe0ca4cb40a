import {labels} from '../../provider/schema/index.ts';
import {namedKind} from '../shared/kind-arguments.ts';
import {importableMaps} from './import.ts';
import {mapEntries} from './partial-resource.ts';
import {anyTarget, anyTargetId} from './target.ts';

export default importableMaps({
  doc: 'Some labels of an object that something else manages.',
  fields: {...anyTarget, labels: labels('The labels to set. All others are left alone.').required()},
  kind: namedKind,
  id: anyTargetId,
  entries: (model) => [mapEntries(model, 'labels', 'metadata', 'labels')],
});
