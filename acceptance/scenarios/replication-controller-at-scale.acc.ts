import test from 'ava';
import {startCluster} from '../../test-cluster/index.ts';
import {Kube, Workspace} from '../harness/index.ts';
import {podTemplate} from './workloads.ts';

// On a cluster of its own, since it takes nearly every node's room for pods.
test('a replication controller runs 1,000 replicas, and its deletion takes them all', async (t) => {
  const cluster = await startCluster();
  t.teardown(() => cluster.stop());
  const [tf, kube] = [new Workspace(cluster.kubeconfig), new Kube(cluster.kubeconfig, 'default')];
  tf.write(
    'main.tf',
    `resource "kubernetes_replication_controller_v1" "web" {
      metadata {
        name = "web"
      }
      spec {
        replicas = 1000
        selector = { app = "web" }
        ${podTemplate({})}
      }
    }`,
  );
  t.deepEqual((await tf.command('apply')).errors, []);
  t.is((await kube.list('Pod', 'app=web')).length, 1000);
  t.is((await tf.command('plan')).code, 0);
  t.deepEqual((await tf.command('destroy')).errors, []);
  t.deepEqual(await kube.list('Pod', 'app=web'), []);
});
