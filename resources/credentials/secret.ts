// The ephemeral kubernetes_secret_v1: the data source, with nothing stored.
import {noSuchObject} from '../../provider/engine/session/failures.ts';
import {isPlannedAnew} from '../../provider/engine/replacement/checks.ts';
import type {ClusterReader} from '../../provider/engine/session/session.ts';
import {typedDataSource, type Lookup} from '../../provider/engine/typed/data-source.ts';
import {describeRef} from '../../provider/objects/reference.ts';
import {blockAt, map, objectOf, refOf, textMapOf, UNKNOWN, type Kind, type State} from '../../provider/schema/index.ts';
import type {Call} from '../../provider/terraform/provider.ts';

const DOC = 'Reads a Secret anew in each run, without putting its data into state or a plan.';

/** Terraform lets no ephemeral resource answer an argument with another value, so `binary_data` cannot name keys here. */
const lookup: Lookup = {
  extra: {binaryData: map('Every key, in base64.').sensitive().readOnly()},
  finish(state, config, object) {
    const encoded = textMapOf(objectOf(object.data) as State);
    const data = Object.entries(encoded).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]);
    const given = Object.entries(blockAt(config, 'metadata') ?? {}).filter(([, value]) => value !== null);
    const metadata = [{...blockAt(state, 'metadata'), ...Object.fromEntries(given)}];
    return {...state, id: config.id ?? state.id, metadata, data: Object.fromEntries(data), binary_data: encoded};
  },
};

export function ephemeralSecret(kind: Kind): ClusterReader {
  const dataSource = typedDataSource(kind, lookup);
  const {block} = dataSource.schema;
  function whileUnknown(config: State, {diagnostics}: Call): State {
    diagnostics.warn(
      `${describeRef(refOf(kind.api, config))} is read only at apply`,
      'This run has yet to make it, or its cluster. OpenTofu refuses such an answer: there, add depends_on for what makes them.',
    );
    const attributes = Object.entries(block.attributes);
    return {
      ...config,
      ...Object.fromEntries(
        attributes.map(([name, {computed}]) => [name, config[name] ?? (computed ? UNKNOWN : null)]),
      ),
    };
  }
  return {
    ...dataSource,
    schema: {version: 0, block: {...block, description: DOC}},
    whileUnknown,
    async read(config, session) {
      const [state, ref] = [await dataSource.read(config, session), refOf(kind.api, config)];
      if (blockAt(state, 'metadata')?.uid) return state;
      // Terraform opens it in the plan too, before the apply that makes the Secret.
      if (isPlannedAnew(ref, session)) return whileUnknown(config, session);
      throw noSuchObject(`read ${describeRef(ref)}`, ['metadata']);
    },
  };
}
