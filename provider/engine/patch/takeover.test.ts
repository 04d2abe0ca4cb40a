import test from 'ava';
import {itemsEditedByOthers} from './displaced.ts';
import {withoutEditedByOthers} from './edited.ts';
import {contestedArms, inLiveSpelling, strandedItems, withOtherArmsTaken, withUnownedArms} from './takeover.ts';

const variable = {name: 'A', valueFrom: {configMapKeyRef: {name: 'settings', key: 'mode'}}};
const wanted = [{path: ['env'], entries: [{name: 'A', value: 'text'}]}];
const fieldsV1 = {'f:env': {'k:{"name":"A"}': {'.': {}, 'f:name': {}, 'f:valueFrom': {'f:configMapKeyRef': {}}}}};
const ownedBy = (...managers) => ({
  metadata: {managedFields: managers.map((manager) => ({manager, operation: 'Apply', fieldsV1}))},
  env: [variable],
});

test("another manager's arm of a variable is a conflict, and our own is none", (t) => {
  t.regex(contestedArms(wanted, ownedBy('helm'), 'Terraform').join(), /valueFrom: conflict with "helm"$/);
  t.deepEqual(contestedArms(wanted, ownedBy('Terraform'), 'Terraform'), []);
});

test('a variable whose arm nobody owns is first applied as it is', (t) => {
  t.deepEqual(withUnownedArms(wanted, ownedBy()), [{path: ['env'], entries: [variable]}]);
  t.deepEqual(withUnownedArms(wanted, ownedBy('Terraform')), []);
});

test("another manager's arm is taken whole, so that no claim to it is left to conflict with", (t) => {
  const live = structuredClone(ownedBy('helm'));
  live.metadata.managedFields[0].fieldsV1['f:env']['k:{"name":"A"}']['f:valueFrom']['.'] = {};
  const [, theirs] = withOtherArmsTaken(wanted, live, 'Terraform');
  t.deepEqual(theirs.fieldsV1, {'f:env': {'k:{"name":"A"}': {'.': {}, 'f:name': {}}}});
});

test('an empty variable that nobody owns is not taken for an edit', (t) => {
  const empty = [{path: ['env'], entries: [{name: 'A', value: ''}]}];
  const written = (found) =>
    withoutEditedByOthers({before: empty, after: empty}, {metadata: {}, env: [found]}, 'Terraform').after;
  t.deepEqual(written({name: 'A'}), empty);
  t.deepEqual(written({name: 'A', value: 'edited'}), [{path: ['env'], entries: []}]);
});

test('a variable that is given up passes to the manager that changed its value', (t) => {
  const live = ownedBy('Terraform');
  const edit = {'f:env': {'k:{"name":"A"}': {'f:valueFrom': {'f:configMapKeyRef': {}}}}};
  const change = {before: wanted, after: []};
  t.deepEqual(itemsEditedByOthers(change, live, 'Terraform'), []);
  live.metadata.managedFields.push({manager: 'operator', operation: 'Update', fieldsV1: edit});
  t.like(itemsEditedByOthers(change, live, 'Terraform'), [{entries: [variable], owner: {manager: 'operator'}}]);
});

const place = (...entries) => ({path: ['env'], entries});
const owning = (...names) => ({
  manager: 'Terraform',
  operation: 'Apply',
  fieldsV1: {'f:env': Object.fromEntries(names.map((name) => [`k:{"name":"${name}"}`, {'.': {}, 'f:name': {}}]))},
});
const [A, B, C] = ['A', 'B', 'C'].map((name) => ({name}));

for (const [title, owned, after, stranded] of [
  ['the last owned item leaves', ['A'], [], [place(B, C)]],
  ['another item has an owner', ['A', 'B'], [], []],
  ['the patch still has an item there', ['A'], [place({name: 'D'})], []],
]) {
  test(`items without an owner, when ${title}`, (t) => {
    const live = {metadata: {managedFields: [owning(...owned)]}, env: [A, B, C]};
    t.deepEqual(strandedItems({before: [place(A)], after}, live), stranded);
  });
}

test('items without an owner are left so when the last owned one only changes its manager', (t) => {
  const live = {metadata: {managedFields: [owning('A'), {...owning('A'), manager: 'next'}]}, env: [A, B, C]};
  t.deepEqual(strandedItems({before: [place(A)], after: []}, live), []);
});

test("a reference takes the object's spelling only where it means the same", (t) => {
  const reference = (more) => ({name: 'A', valueFrom: {secretKeyRef: {name: 'login', key: 'user', ...more}}});
  const sent = (ours) => inLiveSpelling([place(ours)], {metadata: {}, env: [reference()]})[0].entries;
  t.deepEqual(sent(reference({optional: false})), [reference()]);
  t.deepEqual(sent(reference({optional: true})), [reference({optional: true})]);
});
