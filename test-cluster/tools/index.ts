export type {ToolName} from './catalog.ts';
export {resolveProvider, type ProviderName} from './provider.ts';
export {resolveTool, type ToolOptions} from './tool.ts';
