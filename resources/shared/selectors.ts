import type {
  V1LabelSelector,
  V1LabelSelectorRequirement,
  V1NodeSelector,
  V1NodeSelectorRequirement,
  V1NodeSelectorTerm,
} from '@kubernetes/client-node';
import {block, blocks, labels, oneOf, set, shape, string} from '../../provider/schema/index.ts';

const SET_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

const labelRequirement = shape<V1LabelSelectorRequirement>({
  key: string('The label to test.'),
  operator: oneOf('How the label is tested.', ...SET_OPERATORS),
  values: set('What `In` and `NotIn` compare with.'),
});

export const labelSelectorShape = shape<V1LabelSelector>({
  matchLabels: labels('Labels that must all be present with these values.'),
  matchExpressions: blocks('Tests that must all hold.', labelRequirement),
});

export const labelSelector = (doc: string) => block(doc, labelSelectorShape).atomic();

const nodeRequirement = shape<V1NodeSelectorRequirement>({
  key: string('The label or field to test.'),
  operator: oneOf('How it is tested.', ...SET_OPERATORS, 'Gt', 'Lt'),
  values: set('What it is compared with. `Gt` and `Lt` take one whole number.'),
});

export const nodeSelectorTerm = shape<V1NodeSelectorTerm>({
  matchExpressions: blocks("Tests of the node's labels, which must all hold.", nodeRequirement),
  matchFields: blocks("Tests of the node's fields, which must all hold.", nodeRequirement),
});

export const nodeSelector = (doc: string) =>
  block(
    doc,
    shape<V1NodeSelector>({
      nodeSelectorTerms: blocks('Alternatives, of which one must hold.', nodeSelectorTerm).named('node_selector_term'),
    }),
  ).atomic();
