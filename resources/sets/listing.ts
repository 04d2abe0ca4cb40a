// What a `list` block of bundles or of releases has.
import {string} from '../../provider/schema/combinators.ts';
import {declared} from '../../provider/schema/declared.ts';
import {dnsLabel} from '../../provider/schema/rules.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import type {Validated} from '../../provider/terraform/provider.ts';

/** `record` names the object that stands for one in the cluster. */
export const setList = (description: string, record: string): Validated =>
  declared(
    description,
    looseShape({
      namespace: string('Lists this namespace only. Without it, all of them.', dnsLabel),
      labelSelector: string(`Lists those whose ${record} has these labels.`),
    }),
  );
