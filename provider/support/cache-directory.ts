import {homedir} from 'node:os';
import path from 'node:path';

export function cacheDirectory(env: NodeJS.ProcessEnv): string {
  const userCache = env.XDG_CACHE_HOME || path.join(env.HOME || homedir(), '.cache');
  return path.resolve(env.BOWLINE_CACHE_DIR || path.join(userCache, 'bowline'));
}
