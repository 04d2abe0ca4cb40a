import {map, rules, scalars} from '../../provider/schema/index.ts';
import {namedKind} from '../shared/kind-arguments.ts';
import {importableMaps} from './import.ts';
import {mapEntries} from './partial-resource.ts';
import {anyTarget, anyTargetId, podTemplatePath} from './target.ts';

const annotations = (doc: string) => map(doc, scalars.plainText, rules.annotationKey);

export default importableMaps({
  doc: 'Some annotations of an object that something else manages, or of its pod template.',
  fields: {
    ...anyTarget,
    annotations: annotations('The annotations to set on the object. All others are left alone.'),
    templateAnnotations: annotations('The annotations to set on its pod template. A change rolls its pods.'),
  },
  check(config, report) {
    if (config.annotations != null || config.template_annotations != null) return;
    report.error('Nothing to annotate', 'Set annotations, template_annotations or both.', ['annotations']);
  },
  kind: namedKind,
  id: anyTargetId,
  entries: (model) => [
    mapEntries(model, 'annotations', 'metadata', 'annotations'),
    mapEntries(model, 'templateAnnotations', ...podTemplatePath(String(model.kind)), 'metadata', 'annotations'),
  ],
});
