import test from 'ava';
import {hasChosenEntries, hasChosenFields} from './presence.ts';

for (const [title, value, manager, isChosen] of [
  ['is absent', undefined, 'kubectl-edit', false],
  ['came with the cluster', 'newer stock', 'kubeadm', false],
  ['is what was taken over before, whoever wrote it', 'stock', 'kubectl-client-side-apply', false],
  ['was edited by hand', 'theirs', 'kubectl-edit', true],
  ["is another state's, though equal to ours", 'ours', 'Terraform', true],
  ["is another patch's", 'theirs', 'kubernetes_patch-0123456789ab', true],
  ['has no manager on record', 'theirs', undefined, true],
]) {
  test(`a value that ${title} is ${isChosen ? 'present' : 'free to take'}`, (t) => {
    const managedFields = manager ? [{manager, fieldsV1: {'f:data': {'f:key': {}}}}] : [];
    const live = {metadata: {managedFields}, data: value ? {key: value} : {}};
    const places = [{path: ['data'], entries: {key: 'ours'}}];
    t.is(hasChosenEntries(live, places, {'data[key]': {value: 'stock'}}, 'Terraform'), isChosen);
    t.is(hasChosenFields(live, {fields: [{at: ['data', 'key'], value: 'ours', was: 'stock'}]}), isChosen);
  });
}
