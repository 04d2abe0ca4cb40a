import test from 'ava';
import {respeltKind} from './built-in.ts';

for (const [apiVersion, kind, expected] of [
  ['v1', 'CONFIGMAP', 'ConfigMap'],
  ['rbac.authorization.k8s.io/v1', 'clusterrole', 'ClusterRole'],
  ['v1', 'ConfigMap', undefined],
  ['v1', 'NewerKind', undefined],
  ['example.com/v1', 'JOB', undefined],
])
  test(`${kind} of ${apiVersion} is ${expected ? 'respelt' : 'left alone'}`, (t) =>
    void t.is(respeltKind({apiVersion, kind}), expected));
