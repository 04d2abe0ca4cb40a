export {kubeconfig} from './environment.ts';
export {eventually, Kube} from './kube.ts';
export {Scenario, scenario} from './scenario.ts';
export {Workspace} from './workspace.ts';
