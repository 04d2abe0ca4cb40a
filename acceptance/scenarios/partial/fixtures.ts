import type {KubeObject} from '../../../provider/kube/index.ts';

export const configMap = (name: string): KubeObject => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: {name, labels: {theirs: 'kept'}},
  data: {theirs: 'kept'},
});

export const secret = (name: string): KubeObject => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {name},
  stringData: {theirs: 'kept'},
});

const pod = {
  containers: [
    {name: 'app', image: 'app:1', env: [{name: 'THEIRS', value: 'kept'}]},
    {name: 'proxy', image: 'proxy:1'},
  ],
  initContainers: [{name: 'setup', image: 'setup:1'}],
};

export const deployment = (name: string): KubeObject => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: {name},
  spec: {replicas: 0, selector: {matchLabels: {app: name}}, template: {metadata: {labels: {app: name}}, spec: pod}},
});

export const cronJob = (name: string): KubeObject => ({
  apiVersion: 'batch/v1',
  kind: 'CronJob',
  metadata: {name},
  spec: {
    schedule: '0 0 1 1 *',
    suspend: true,
    jobTemplate: {spec: {template: {spec: {...pod, restartPolicy: 'Never'}}}},
  },
});
