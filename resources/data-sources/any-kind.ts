// kubernetes_resource and kubernetes_resources.
import {readinessCheck} from '../../provider/engine/apply/waits.ts';
import {untilCreated} from '../../provider/engine/reads/background-creates.ts';
import {noSuchObject, withErrorContext} from '../../provider/engine/session/failures.ts';
import {resolveRef, servedKind} from '../../provider/engine/reads/live.ts';
import {schemaOf} from '../../provider/engine/reads/schemas.ts';
import type {ClusterReader} from '../../provider/engine/session/session.ts';
import {readTimeouts, readWhenReady} from '../../provider/engine/waits/waiting-read.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import type {KindSchema} from '../../provider/objects/kind-schema.ts';
import {describeRef, refTo} from '../../provider/objects/reference.ts';
import {block, bool, int, string} from '../../provider/schema/combinators.ts';
import {nonNegative, pathSegment} from '../../provider/schema/rules.ts';
import {looseShape, type Shape} from '../../provider/schema/shape.ts';
import {itemsOf, textAt} from '../../provider/schema/state.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {validate} from '../../provider/schema/validate.ts';
import {toDynamic, tupleOf} from '../../provider/terraform/dynamic.ts';
import type {Dynamic} from '../../provider/terraform/value.ts';
import {kindArguments, requiredKind, requiredText} from '../shared/kind-arguments.ts';
import {validateConditions, waitBlock, waitOptionsOf} from '../shared/wait.ts';

const namespace = string('The namespace to look in. Defaults to "default"; a cluster-wide kind has none.', pathSegment);

function declaration(doc: string, shape: Shape, result: string, description: string): Omit<ClusterReader, 'read'> {
  const attribute = {type: 'dynamic', optional: true, computed: true, description} as const;
  return {
    schema: {version: 1, block: terraformBlock(shape, doc, {[result]: attribute})},
    validate(config, diagnostics) {
      validate(shape, config, diagnostics);
      validateConditions(config, diagnostics);
      if (config.all_namespaces === true && textAt(config, 'namespace'))
        diagnostics.error('all_namespaces conflicts with namespace', 'Set one of the two.', ['all_namespaces']);
    },
  };
}

const valueOf = (object: KubeObject, schema: KindSchema | undefined) => toDynamic(schema?.fill(object) ?? object);

export const oneObject: ClusterReader = {
  ...declaration(
    'Reads one object of any kind.',
    looseShape({
      ...kindArguments,
      metadata: block(
        'Which object to read.',
        looseShape({name: string('The name of the object.', pathSegment).required(), namespace}),
      ).required(),
      wait: waitBlock('Makes the read wait until the object exists.'),
      timeouts: readTimeouts,
    }),
    'object',
    'The whole object, with its status. A field that it does not set is null.',
  ),
  read(config, session) {
    const [named, name] = [requiredKind(config), requiredText(config, 'metadata', 'name')];
    return withErrorContext({action: `read ${named.kind} "${name}"`}, async () => {
      const wanted = {api: named, name, namespace: textAt(config, 'metadata', 'namespace')};
      if (itemsOf(config.wait).length) {
        const until = readinessCheck(named, waitOptionsOf(config), {});
        const {ref, live} = await readWhenReady(wanted, config, until, session);
        return {...config, object: valueOf(live, await schemaOf(ref.api, session))};
      }
      await untilCreated(wanted, session);
      const ref = await resolveRef(wanted, session);
      const [live, schema] = await Promise.all([session.client.get(ref, session), schemaOf(ref.api, session)]);
      if (!live) throw noSuchObject(`read ${describeRef(ref)}`, ['metadata']);
      return {...config, object: valueOf(live, schema)};
    });
  },
};

export const manyObjects: ClusterReader = {
  ...declaration(
    'Reads the objects of any one kind.',
    looseShape({
      ...kindArguments,
      namespace,
      allNamespaces: bool('Reads the objects of every namespace.'),
      labelSelector: string('Reads the objects whose labels match, such as "app=web,tier!=cache".'),
      fieldSelector: string('Reads the objects whose fields match, such as "metadata.name=web".'),
      limit: int('The most objects to read. Without it, all of them.', nonNegative),
    }),
    'objects',
    'The whole objects, with their status. A field that one does not set is null.',
  ),
  read(config, session) {
    const named = requiredKind(config);
    const limit = Number(config.limit) || Infinity;
    return withErrorContext({action: `list ${named.kind} objects`}, async () => {
      await untilCreated({api: named, name: '', namespace: textAt(config, 'namespace')}, session);
      const api = await servedKind(named, session);
      const options = {
        namespace: config.all_namespaces === true ? undefined : refTo(api, '', textAt(config, 'namespace')).namespace,
        labelSelector: textAt(config, 'label_selector'),
        fieldSelector: textAt(config, 'field_selector'),
        pageSize: limit,
      };
      const objects: Dynamic[] = [];
      let schema: KindSchema | undefined;
      for await (const live of session.client.list(api, {...session, ...options})) {
        if (!objects.length) schema = await schemaOf(api, session);
        if (objects.push(valueOf(live, schema)) >= limit) break;
      }
      return {...config, objects: tupleOf(objects)};
    });
  },
};
