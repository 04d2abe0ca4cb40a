import type {ClusterReader} from '../../provider/engine/session.ts';
import type {Shape} from '../../provider/schema/index.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {validate} from '../../provider/schema/validate.ts';
import type {Validated} from '../../provider/terraform/provider.ts';

/** The schema and the validation that follow from a shape. */
export const declared = (doc: string, shape: Shape): Validated => ({
  schema: {version: 0, block: terraformBlock(shape, doc)},
  validate: (config, diagnostics) => validate(shape, config, diagnostics),
});

/** A data source or an ephemeral resource. `read` returns what it adds to the configuration. */
export const reader = (doc: string, shape: Shape, read: ClusterReader['read']): ClusterReader => ({
  ...declared(doc, shape),
  read: async (config, session) => ({...config, ...(await read(config, session))}),
});
