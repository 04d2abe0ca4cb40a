import type {Steps} from '../../provider/engine/typed/write.ts';
import {amend, dig, kindOf, oneOf, within, type Kind} from '../../provider/schema/index.ts';
import serviceAccount from './service-account.ts';
import {defaultAccountOf} from './default-account.hooks.ts';

const name = oneOf('The name of the account.', 'default').default('default').immutable();

export default {
  ...kindOf(
    {
      ...serviceAccount,
      doc: 'The ServiceAccount named "default", which the cluster makes in every namespace. Create takes it over.',
      builtIn: (object) => dig(object, 'metadata', 'name') !== 'default',
    },
    amend(serviceAccount.shape, {
      metadata: within({name, generateName: undefined}),
      // Written even where it means the same as nothing, as it is for an account that is created.
      automountServiceAccountToken: (field) => field.with({absentMeans: undefined}),
    }),
  ),
  existing: (ref, session) => defaultAccountOf(ref.namespace, session),
} satisfies Kind & Steps;
