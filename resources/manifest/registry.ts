import type {Registry} from '../../provider/engine/provider.ts';

export const manifests: Partial<Registry> = {};
