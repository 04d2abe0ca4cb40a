import test from 'ava';
import {Lifecycle} from './lifecycle.test-support.ts';
import {ingress} from './testing/configurations.test-support.ts';

const served = (name, waits) => ingress({spec: {ingress_class_name: name}, wait_for_load_balancer: waits});

for (const [title, waits, addresses] of [
  ['waits for its address', true, ['192.0.2.7']],
  ['that is not told to wait ends without an address', false, []],
]) {
  test(`an update of an Ingress ${title}`, async (t) => {
    const it = await Lifecycle.start(t);
    await it.apply(served('unserved', false));
    it.server.whenWatched = (object) => (object.status = {loadBalancer: {ingress: [{ip: '192.0.2.7'}]}});
    await it.apply(served('edge', waits));
    t.is(it.server.object.spec.ingressClassName, 'edge');
    t.deepEqual(it.state.status[0]?.load_balancer[0]?.ingress.map(({ip}) => ip) ?? [], addresses);
  });
}
