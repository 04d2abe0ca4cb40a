import test from 'ava';
import {itemsEditedByOthers} from './displaced.ts';
import {contestedArms, withUnownedArms} from './takeover.ts';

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

test('a variable that is given up passes to the manager that changed its value', (t) => {
  const live = ownedBy('Terraform');
  const edit = {'f:env': {'k:{"name":"A"}': {'f:valueFrom': {'f:configMapKeyRef': {}}}}};
  const change = {before: wanted, after: []};
  t.deepEqual(itemsEditedByOthers(change, live, 'Terraform'), []);
  live.metadata.managedFields.push({manager: 'operator', operation: 'Update', fieldsV1: edit});
  t.like(itemsEditedByOthers(change, live, 'Terraform'), [{entries: [variable], owner: {manager: 'operator'}}]);
});
