import {scenario} from '../harness/index.ts';
import {withHashicorpHelm} from '../scenarios/helm/support.ts';
import {ADDRESS} from '../../provider/support/release.ts';
import {compareSchemas, withoutProse} from './schemas.test-support.ts';

scenario("every path and type of hashicorp/helm 3.1.2's helm_release is there", {cli: 'terraform'}, async (s) => {
  await withHashicorpHelm(s);
  const all = JSON.parse(await s.tf.must(['providers', 'schema', '-json'])).provider_schemas;
  const [theirs, ours] = [all['registry.terraform.io/hashicorp/helm'], all[ADDRESS]];
  // State comes by a move, so the versions of the two schemas are unrelated.
  const only = ({block}: {block: unknown}) => ({provider: {block: {}}, resources: {release: {block}}});
  const {faults, compared} = compareSchemas(
    only(theirs.resource_schemas.helm_release),
    only(ours.resource_schemas.kubernetes_helm_release),
    ['resources'],
  );
  s.t.deepEqual(faults, []);
  s.t.true(compared > 70);
  s.t.deepEqual(
    withoutProse(ours.resource_identity_schemas.kubernetes_helm_release),
    withoutProse(theirs.resource_identity_schemas.helm_release),
  );
});
