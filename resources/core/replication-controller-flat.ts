// The replication controller's deprecated form, with the pod's fields directly under `template`.
import {
  amend,
  blockAt,
  emptyState,
  isBlank,
  isNested,
  hasUnknownLength,
  itemsOf,
  mapFields,
  UNKNOWN,
  valueAt,
  within,
  type Field,
  type LegacyLayout,
  type Path,
  type Report,
  type Shape,
  type State,
} from '../../provider/schema/index.ts';
import {templateMetadata} from '../shared/metadata.ts';
import {checkContainers, checkInitAnnotation} from '../shared/pod/init-containers.ts';
import {refuseUnmetSelector, unmetBy} from '../shared/selector-matching.ts';

const ADVICE = 'Move the pod fields into template.spec, and add template.metadata with the selector as its labels.';
const TEMPLATE = ['spec', 0, 'template', 0];

const optional = (field: Field) => field.with({required: false});

const templateOf = (state: State | undefined) => blockAt(state, 'spec', 'template');

const withTemplate = (state: State, template: State): State => ({
  ...state,
  spec: [{...blockAt(state, 'spec'), template: [template]}],
});

export function flatTemplateLayout(declared: Shape, podSpec: Shape): LegacyLayout {
  const names = podSpec.members.map(({name}) => name);
  const noPodSpec = emptyState(podSpec);
  const noMetadata = isNested(templateMetadata.traits) ? emptyState(templateMetadata.traits.shape) : {};

  /** Containers decide, since state from the incumbent has defaults in the flat fields of either form. */
  const isFlat = (template: State | undefined) => !isBlank(template?.container) && !itemsOf(template?.spec).length;

  function checkTemplate(template: State, report: Report): void {
    const decided = (name: string) => !hasUnknownLength(template[name]);
    const used = names.filter(
      (name) => decided(name) && (template[name] === false || template[name] === 0 || !isBlank(template[name])),
    );
    const nested = ['metadata', 'spec'].filter((name) => itemsOf(template[name]).length);
    if (used.length && nested.length) {
      const detail = `template has both ${nested.join(' and ')} and the deprecated ${used.join(', ')}. ${ADVICE}`;
      return report.error('The two forms of template cannot be mixed', detail, [used[0] ?? '']);
    }
    if (used.length && isBlank(template.container))
      return report.error('A container is required', ADVICE, ['container']);
    if (!isBlank(template.container)) return checkContainers(template, report);
    for (const name of ['metadata', 'spec'].filter((required) => isBlank(template[required]))) {
      report.error(`template needs a ${name} block`, 'A template has both metadata and spec.', [name]);
    }
    checkInitAnnotation(template, report);
  }

  function checkSelector(spec: State, report: Report): void {
    if (!blockAt(spec, 'template', 'metadata')) return;
    refuseUnmetSelector(unmetBy(valueAt(spec, 'template', 'metadata', 'labels'), spec.selector), report);
  }

  // A flat field has its default only while that form is in use, because `toCanonical` then makes it part of the pod spec.
  const flatFields = mapFields(podSpec, (field) => optional(field).deprecated(ADVICE)).fields;
  const template = within({...flatFields, metadata: optional, spec: optional}, {check: checkTemplate});

  return {
    shape: amend(declared, {spec: within({template}, {check: checkSelector})}),

    toCanonical(state) {
      const given = templateOf(state);
      if (!given) return state;
      if (!isFlat(given)) return withTemplate(state, {metadata: given.metadata, spec: given.spec});
      if (hasUnknownLength(given.spec)) return withTemplate(state, {metadata: UNKNOWN, spec: UNKNOWN});
      return withTemplate(state, {
        metadata: [{...noMetadata, labels: valueAt(state, 'spec', 'selector')}],
        spec: [Object.fromEntries(names.map((name) => [name, given[name]]))],
      });
    },

    fromCanonical(state, like) {
      const [planned, model] = [templateOf(state), templateOf(like)];
      if (!planned) return state;
      const flat = Object.fromEntries(names.map((name) => [name, model?.[name] ?? noPodSpec[name]]));
      if (!isFlat(model) || hasUnknownLength(model?.spec)) return withTemplate(state, {...flat, ...planned});
      return withTemplate(state, {...blockAt(planned, 'spec'), metadata: [], spec: []});
    },

    path(path: Path, like) {
      const inTemplate = TEMPLATE.every((step, i) => path[i] === step);
      if (!inTemplate || !isFlat(templateOf(like))) return path;
      return path[TEMPLATE.length] === 'spec'
        ? [...TEMPLATE, ...path.slice(TEMPLATE.length + 2)]
        : ['spec', 0, 'selector'];
    },

    sameLayout: (a, b) => isFlat(templateOf(a)) === isFlat(templateOf(b)),

    // The releases that had this form updated it in place.
    staysInPlace: (path, config) => path[2] === 'template' && isFlat(templateOf(config)),
  };
}
