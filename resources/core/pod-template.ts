import type {V1PodTemplate} from '@kubernetes/client-node';
import {namespaced, resource} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podTemplate} from '../shared/pod/template.ts';

export default resource<V1PodTemplate>({
  doc: 'A PodTemplate: a description of pods for other objects to refer to. It runs nothing.',
  api: namespaced('v1', 'PodTemplate', 'podtemplates'),
  fields: {metadata: namespacedMetadata(), template: podTemplate},
});
