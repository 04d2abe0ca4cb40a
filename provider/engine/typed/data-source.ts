import type {KubeObject} from '../../kube/index.ts';
import {readinessOf} from '../../objects/readiness.ts';
import {describeRef, shortId} from '../../objects/reference.ts';
import {bool} from '../../schema/combinators.ts';
import {declared} from '../../schema/declared.ts';
import type {Field} from '../../schema/field.ts';
import {flatten} from '../../schema/flatten.ts';
import {idField, refOf, type Kind} from '../../schema/resource.ts';
import {isNested, looseShape, mapFields, type Shape} from '../../schema/shape.ts';
import {blockAt, isBlank} from '../../schema/state.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import type {State} from '../../terraform/value.ts';
import {untilCreated} from '../reads/background-creates.ts';
import {noSuchObject, withErrorContext} from '../session/failures.ts';
import {readTimeouts, readWhenReady} from '../waits/waiting-read.ts';
import type {ClusterReader} from '../session/session.ts';
import {layoutAdapterOf} from './legacy-layout.ts';

/** How a data source departs from "the metadata goes in, everything else comes out". */
export interface Lookup {
  /** HCL names that the incumbent accepts in the configuration as well. */
  arguments?: readonly string[];
  /** Fields that only the data source has. */
  extra?: Record<string, Field>;
  /** An object that does not exist is an error. Otherwise its attributes are null, as with the incumbent. */
  mustExist?: boolean;
  /** It has `wait_for_load_balancer`. */
  waitsForAddress?: boolean;
  /** For a result that depends on the configuration. */
  finish?(state: State, config: State, object: KubeObject): State;
}

/** Nothing in it is required, and whatever the configuration leaves out is read. */
const optional = (field: Field): Field => {
  const relaxed = field.with({required: false, computed: true, default: undefined, max: undefined});
  return isNested(field.traits) && !field.traits.readOnly
    ? relaxed.with({shape: {...mapFields(field.traits.shape, optional), check: undefined}})
    : relaxed;
};

/** Sets of blocks come out as lists, as the incumbent has them, so that they can be indexed. */
const result = (field: Field): Field => (isNested(field.traits) ? field.with({nesting: 'list'}) : field).readOnly();

function lookupShape({members, fields}: Shape, {arguments: accepted = [], extra, waitsForAddress}: Lookup): Shape {
  const all: Record<string, Field> = {id: idField};
  if (waitsForAddress) {
    all.waitForLoadBalancer = bool('Waits until the object exists and, if it has a load balancer, an address.');
    all.timeouts = readTimeouts;
  }
  for (const {api, name, local} of members) {
    const field = fields[api];
    if (!field || local) continue;
    if (name === 'metadata') all[api] = optional(field).with({required: true, max: 1});
    else if (!accepted.includes(name)) all[api] = result(field);
    // Terraform plans a block as empty while the read is put off. An attribute is unknown then, and still takes block syntax.
    else all[api] = isNested(field.traits) ? field.readOnly().with({settable: true}) : optional(field);
  }
  return looseShape({...all, ...extra});
}

/** Reads one object of a declared kind, with everything in it. */
export function typedDataSource(kind: Kind, lookup: Lookup): ClusterReader {
  const layout = layoutAdapterOf(kind);
  return {
    ...declared(`Reads an existing ${kind.api.kind}.`, lookupShape(layout.shape, lookup)),

    async read(config, session) {
      const ref = refOf(kind.api, config);
      if (!ref.name)
        throw new Problem('A name is needed', `Say which ${kind.api.kind} to read.`, ['metadata', 0, 'name']);
      await untilCreated(ref, session);
      const object = await withErrorContext({action: `read ${describeRef(ref)}`}, async () =>
        config.wait_for_load_balancer === true
          ? (await readWhenReady(ref, config, readinessOf, session)).live
          : session.client.get(ref, session),
      );
      if (!object) {
        if (lookup.mustExist) throw noSuchObject(`read ${describeRef(ref)}`);
        const metadata = {...blockAt(config, 'metadata'), ...(ref.namespace && {namespace: ref.namespace})};
        return {...config, id: shortId(ref), metadata: [metadata]};
      }

      const extras = flatten(looseShape(lookup.extra ?? {}), object, undefined, true);
      const state: State = {
        ...layout.fromCanonical(kind.flatten(object, {zeroes: true}), undefined),
        ...extras,
        ...(lookup.waitsForAddress && {
          wait_for_load_balancer: config.wait_for_load_balancer,
          timeouts: config.timeouts,
        }),
        id: shortId(ref),
      };
      for (const name of lookup.arguments ?? [])
        if (isBlank(state[name]) && config[name] != null) state[name] = config[name];
      return lookup.finish?.(state, config, object) ?? state;
    },
  };
}
