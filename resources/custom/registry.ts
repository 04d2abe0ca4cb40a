import type {Registry} from '../../provider/engine/provider.ts';

export const others: Partial<Registry> = {};
