import {amend, dig, kindOf, oneOf, within} from '../../provider/schema/index.ts';
import {defaultAccountHooks} from './default-account.hooks.ts';
import serviceAccount from './service-account.ts';

const name = oneOf('The name of the account.', 'default').default('default').immutable('identity');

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
      automountServiceAccountToken: (field) => field.equalsUnset(undefined),
    }),
  ),
  ...defaultAccountHooks,
};
