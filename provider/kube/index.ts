export type {Json, JsonObject} from '../support/json.ts';
export {MAX_CONCURRENT_REQUESTS, MAX_POLL_INTERVAL_MS, RETRY_BUDGET, type RetryBudget} from './budget.ts';
export {connect, KubeClient, type ConnectOptions} from './client.ts';
export {
  ApiError,
  ConfigError,
  KindNotServedError,
  hasStatus,
  isRefusal,
  UncertainCreateError,
  UnreachableError,
  type StatusCause,
  type StatusDetails,
} from './errors.ts';
export {newNonce} from './create.ts';
export {GATEWAY_FAILURES, isTransient} from './retry.ts';
export type {ConnectionSettings, ExecSettings} from './settings.ts';
export {isMissingPermission} from './status.ts';
export type * from './types.ts';
export {each, says, WORDING, type Wording} from './wording.ts';
