import type {Registry} from '../../provider/engine/provider.ts';

export const fleet: Partial<Registry> = {};
