// Started by acceptance/run.ts, which provides the cluster, the CLI and the built provider.
export default {
  // The simulator's own tests have nothing to say about a real cluster.
  files: ['acceptance/**/*.acc.ts', ...(process.env.BOWLINE_ACC_KUBECONFIG ? ['!acceptance/cluster/**'] : [])],
  extensions: {ts: 'module'},
  nodeArguments: ['--import=tsx'],
  require: ['./scripts/file-time.ts'],
  workerThreads: false,
  concurrency: 3,
  timeout: '10m',
};
