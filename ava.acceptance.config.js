// Started by acceptance/run.ts, which provides the cluster, the CLI and the built provider.
import {avaConfig} from './scripts/ava-config.js';

// The simulator's own tests have nothing to say about a real cluster.
const leftOut = process.env.BOWLINE_ACC_KUBECONFIG ? ['!acceptance/cluster/**'] : [];

export default () => avaConfig(['acceptance/**/*.acc.ts', ...leftOut], {concurrency: 3, timeout: '10m'});
