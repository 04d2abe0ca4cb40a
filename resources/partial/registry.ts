import type {Registry} from '../../provider/engine/provider.ts';

export const partials: Partial<Registry> = {};
