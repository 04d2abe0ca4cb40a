// Unit tests sit beside their source. ava.acceptance.config.js runs the tests that need a cluster.
export default {
  files: ['**/*.test.ts', '!dist/**'],
  extensions: {ts: 'module'},
  nodeArguments: ['--import=tsx'],
  require: ['./scripts/file-time.ts'],
  workerThreads: false,
  timeout: '3m',
};
