// helm_template: kubernetes_helm_template under hashicorp/helm's schema.
import {itemsOf, textAt} from '../../provider/schema/state.ts';
import type {Reader} from '../../provider/terraform/provider.ts';
import type {Block} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {optional, required} from '../helm/schema.ts';
import {templateBlock} from '../helm/template-schema.ts';
import {nested} from '../sets/nested.ts';
import {asBlocks, fromBlocks, withFlags, without, type Major} from './layout.ts';
import {withNested, withOldSets} from './release-schema.ts';

/** What hashicorp/helm tells templates when it has no cluster to ask. */
const KUBE_VERSION = 'v1.20.0';

function block2(): Block {
  const older = withOldSets(withFlags(without(templateBlock, ['set_wo', 'timeouts']), ['id'], {optional: true}));
  const listed = withNested(older, 'set_list', (inner) =>
    withFlags(inner, ['name'], {required: true, optional: false}),
  );
  const {attributes, ...rest} = withNested(listed, 'postrender', (inner) => without(inner, ['args']));
  const setString = nested(optional('As `set` with the type "string".'), 'set', {
    name: required('The path of the value.'),
    value: required('The value.'),
  });
  return asBlocks({...rest, attributes: {...attributes, set_string: setString}});
}

function fromOld(config: State): State {
  const state = fromBlocks(config);
  const texts = itemsOf(config.set_string).map((item) => ({...item, type: 'string'}));
  return Array.isArray(state.set) ? {...state, set: [...state.set, ...texts]} : state;
}

export function asHelmTemplate(template: Reader, major: Major): Reader {
  const inward = (config: State): State => ({
    ...(major === 2 ? fromOld(config) : config),
    version: config.version || null,
    postrender: null,
    is_upgrade: null,
    kube_version: textAt(config, 'kube_version') ?? KUBE_VERSION,
    render_subchart_notes: config.render_subchart_notes ?? major === 2,
  });
  return {
    schema: {version: 0, block: major === 2 ? block2() : templateBlock},
    validate: (config, diagnostics) => template.validate(inward(config), diagnostics),
    async read(config, call) {
      const ignored = {postrender: itemsOf(config.postrender).length > 0, is_upgrade: config.is_upgrade === true};
      for (const [name] of Object.entries(ignored).filter(([, isSet]) => isSet))
        call.diagnostics.warn(
          'An argument has no effect',
          `hashicorp/helm ignores ${name} in helm_template, and so does Bowline.`,
          [name],
        );
      const {id, namespace, version, manifest, manifests, crds, notes} = await template.read(inward(config), call);
      return {...config, id, namespace, version, manifest, manifests, crds, notes};
    },
  };
}
