// What a reviewer needs to know of an object that is new: its images, its privileges, and what it grants or exposes.
import {builtInKind} from '../../../objects/built-in.ts';
import {arrayOf, dig, isObject, type Json, type JsonObject} from '../../../support/json.ts';
import {flowText} from './texts.ts';

const listed = (json: Json | undefined) => arrayOf(json).map(flowText).join(', ');
const distinct = (texts: string[]) => [...new Set(texts)];

function podFacts(object: JsonObject): string[] {
  const spec = [['spec', 'jobTemplate', 'spec', 'template', 'spec'], ['spec', 'template', 'spec'], ['spec']]
    .map((path) => dig(object, ...path))
    .find((it) => dig(it, 'containers'));
  const containers = ['initContainers', 'containers'].flatMap((list) => arrayOf(dig(spec, list)));
  const contexts = [spec, ...containers].map((it) => dig(it, 'securityContext'));
  const isSet = (holders: (Json | undefined)[], field: string) => holders.some((it) => dig(it, field));
  return distinct([
    ...containers.flatMap((it) => (dig(it, 'image') ? [flowText(dig(it, 'image'))] : [])),
    ...['privileged', 'allowPrivilegeEscalation'].filter((field) => isSet(contexts, field)),
    ...(contexts.some((it) => dig(it, 'runAsUser') === 0) ? ['runAsUser 0'] : []),
    ...contexts.flatMap((it) => arrayOf(dig(it, 'capabilities', 'add')).map((name) => `capability ${flowText(name)}`)),
    ...['hostNetwork', 'hostPID', 'hostIPC'].filter((field) => isSet([spec], field)),
    ...containers
      .flatMap((it) => arrayOf(dig(it, 'ports')))
      .flatMap((it) => (dig(it, 'hostPort') ? [`hostPort ${flowText(dig(it, 'hostPort'))}`] : [])),
    ...arrayOf(dig(spec, 'volumes')).flatMap((it) =>
      dig(it, 'hostPath') ? [`hostPath ${flowText(dig(it, 'hostPath', 'path'))}`] : [],
    ),
  ]);
}

function ruleText(rule: Json): string {
  const groups = arrayOf(dig(rule, 'apiGroups')).filter(Boolean);
  const names = dig(rule, 'resourceNames');
  return (
    `${listed(dig(rule, 'verbs') ?? dig(rule, 'operations'))} on ${listed(dig(rule, 'resources') ?? dig(rule, 'nonResourceURLs'))}` +
    (groups.length ? ` of ${listed(groups)}` : '') +
    (arrayOf(names).length ? ` named ${listed(names)}` : '')
  );
}

const subjectText = (subject: Json) =>
  `${flowText(dig(subject, 'kind'))} ${[dig(subject, 'namespace'), dig(subject, 'name')].filter(Boolean).map(flowText).join('/')}`;

const roleFacts = (role: JsonObject) => [
  ...arrayOf(role.rules).map(ruleText),
  ...(role.aggregationRule
    ? [`the rules of the roles that match ${flowText(dig(role, 'aggregationRule', 'clusterRoleSelectors'))}`]
    : []),
  ...Object.keys(isObject(dig(role, 'metadata', 'labels')) ? (dig(role, 'metadata', 'labels') as JsonObject) : {})
    .flatMap((key) => /\/aggregate-to-(.*)/.exec(key)?.[1] ?? [])
    .map((name) => `adds them to ${name}`),
];

const bindingFacts = (binding: JsonObject) => [
  `${flowText(dig(binding, 'roleRef', 'name'))} for ${arrayOf(binding.subjects).map(subjectText).join(', ') || 'nobody'}`,
];

const webhookFacts = ({webhooks}: JsonObject) =>
  distinct(arrayOf(webhooks).flatMap((webhook) => arrayOf(dig(webhook, 'rules')).map(ruleText)));

const FACTS: Readonly<Record<string, (object: JsonObject) => string[]>> = {
  Role: roleFacts,
  ClusterRole: roleFacts,
  RoleBinding: bindingFacts,
  ClusterRoleBinding: bindingFacts,
  MutatingWebhookConfiguration: webhookFacts,
  ValidatingWebhookConfiguration: webhookFacts,
  Service: ({spec}) => ((dig(spec, 'type') ?? 'ClusterIP') === 'ClusterIP' ? [] : [flowText(dig(spec, 'type'))]),
  Ingress: ({spec}) => distinct(arrayOf(dig(spec, 'rules')).map((rule) => flowText(dig(rule, 'host') ?? '*'))),
};

/** Takes an object whose values may be printed. */
export const factsOf = (object: JsonObject): string[] =>
  (Object.hasOwn(FACTS, builtInKind(object)) ? (FACTS[builtInKind(object)] ?? podFacts) : podFacts)(object);
