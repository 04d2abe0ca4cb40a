import type {Steps} from '../../provider/engine/typed/write.ts';
import type {Kind} from '../../provider/schema/index.ts';
import namespace from './namespace.ts';
import {defaultAccountOf} from './default-account.hooks.ts';

export default {
  ...namespace,
  async created({metadata}, state, session) {
    if (state.wait_for_default_service_account === true) await defaultAccountOf(metadata.name, session);
    return true;
  },
} satisfies Kind & Steps;
