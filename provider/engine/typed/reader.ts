import type {ClusterReader} from '../session/session.ts';
import {declared} from '../../schema/declared.ts';
import type {Shape} from '../../schema/index.ts';

/** A data source or an ephemeral resource. `read` returns what it adds to the configuration. */
export const reader = (doc: string, shape: Shape, read: ClusterReader['read']): ClusterReader => ({
  ...declared(doc, shape),
  read: async (config, session) => ({...config, ...(await read(config, session))}),
});
