import {CONFIG_MAPS, SECRETS} from '../../provider/objects/built-in.ts';
import {shortId} from '../../provider/objects/reference.ts';
import {map, rules, scalars, textMapOf} from '../../provider/schema/index.ts';
import {targetOf} from '../shared/kind-arguments.ts';
import {importableMaps} from './import.ts';
import {mapEntries, type PartialSpec} from './partial-resource.ts';
import {namespacedTarget} from './target.ts';

const DOC = 'The text to set, by key. All other keys are left alone.';
const SECRET_DOC = `${DOC} A plan shows the values unless they are sensitive, so wrap literals in \`sensitive()\`.`;
const inData: Pick<PartialSpec, 'id' | 'entries'> = {
  id: (state) => shortId(targetOf(state)),
  entries: (model) => [mapEntries(model, 'data', 'data')],
};

export const configMapData = importableMaps({
  doc: 'Some keys of a ConfigMap that something else manages.',
  fields: {metadata: namespacedTarget, data: map(DOC, scalars.plainText, rules.dataKey).required()},
  kind: () => CONFIG_MAPS,
  ...inData,
});

export const secretData = importableMaps({
  doc: 'Some keys of a Secret that something else manages.',
  // Marking it sensitive would break outputs that work with the incumbent, and plan an update on the way back.
  fields: {metadata: namespacedTarget, data: map(SECRET_DOC, scalars.encodedText, rules.dataKey).required()},
  kind: () => SECRETS,
  secretValues: (state) => Object.values(textMapOf(state.data)),
  ...inData,
});
