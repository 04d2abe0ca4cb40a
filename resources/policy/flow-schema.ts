import type * as k8s from '@kubernetes/client-node';
import {
  block,
  blocks,
  bool,
  clusterWide,
  int,
  list,
  oneOf,
  resource,
  rules,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';

const name = string('Its name, or "*" for all.').required();
const verbs = list('The verbs, or "*".').required();

const subject = shape<k8s.FlowcontrolV1Subject>(
  {
    kind: oneOf('Which of the blocks applies.', 'User', 'Group', 'ServiceAccount').required(),
    user: block('A user.', shape<k8s.V1UserSubject>({name})),
    group: block('A group.', shape<k8s.V1GroupSubject>({name})),
    serviceAccount: block(
      'A service account.',
      shape<k8s.V1ServiceAccountSubject>({name, namespace: string('Its namespace.').required()}),
    ),
  },
  {union: ['user', 'group', 'serviceAccount']},
);

const resourceRule = shape<k8s.V1ResourcePolicyRule>({
  verbs,
  apiGroups: list('The API groups, or "*".').required(),
  resources: list('The resources, or "*".').required(),
  namespaces: list('The namespaces, or "*".'),
  clusterScope: bool('Also matches requests that name no namespace.'),
});

const pathRule = shape<k8s.V1NonResourcePolicyRule>({
  verbs,
  nonResourceURLs: list('The paths, or "*".').named('non_resource_urls').required(),
});

const rule = shape<k8s.V1PolicyRulesWithSubjects>({
  subjects: blocks('Who sends the request.', subject).named('subject').required(),
  resourceRules: blocks('Requests for resources.', resourceRule).named('resource_rule'),
  nonResourceRules: blocks('Requests for other paths.', pathRule).named('non_resource_rule'),
});

const level = shape<k8s.V1PriorityLevelConfigurationReference>({name: string("The level's name.").required()});
const distinguisher = shape<k8s.V1FlowDistinguisherMethod>({
  type: oneOf('What makes a flow.', 'ByUser', 'ByNamespace').required(),
});

const spec = shape<k8s.V1FlowSchemaSpec>({
  priorityLevelConfiguration: block('The level that serves matching requests.', level).required(),
  matchingPrecedence: int('Of several matching schemas, the lowest wins.', rules.between(1, 10000)).serverDefault(),
  distinguisherMethod: block('Splits the requests into flows that share the level fairly.', distinguisher),
  rules: blocks('The requests that match. Any one rule is enough.', rule).named('rule'),
});

export default resource<k8s.V1FlowSchema>({
  doc: 'A FlowSchema: sorts API requests into a priority level.',
  api: clusterWide('flowcontrol.apiserver.k8s.io/v1', 'FlowSchema', 'flowschemas'),
  fields: {metadata: clusterMetadata(), spec: block('The requests and their level.', spec).required()},
});
