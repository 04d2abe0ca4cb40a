export {run, type Finished, type RunOptions} from '../../test-cluster/tools/run.ts';
export {cleanEnvironment, mirrorSettings, resolveCli} from '../../test-cluster/tools/terraform.ts';
