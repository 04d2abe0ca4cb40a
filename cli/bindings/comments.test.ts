import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {ADDRESS} from '../../provider/support/release.ts';
import {folderWith} from '../folder.test-support.ts';
import {withDescriptions} from './comments.ts';
import {generatorIn} from './generators.ts';

const block = (description: string, blocks: object = {}) => ({
  description,
  attributes: {id: {type: 'string', optional: true}, size: {type: 'number', optional: true, description: 'Its size.'}},
  block_types: Object.fromEntries(
    Object.entries(blocks).map(([name, one]) => [name, {nesting_mode: 'list', block: one}]),
  ),
});

test('a class and each block get their own description, and no link to a registry stays', async (t) => {
  const resource = block('A set. */ $&', {
    metadata: block('Of the set.'),
    template: block('A pod.', {metadata: block('Of the pod.')}),
  });
  const offered = {resource_schemas: {kubernetes_set: {version: 0, block: resource}}};
  const folder = folderWith(t);
  const {generate} = generatorIn(join(import.meta.dirname, '../..'), 'cdktf', 'true');
  await generate(folder, {provider_schemas: {[ADDRESS]: offered}});
  const [source] = withDescriptions([readFileSync(join(folder, 'providers/kubernetes/set/index.ts'), 'utf8')], offered);

  const commentOn = (declaration: string) => source.slice(0, source.indexOf(declaration)).split('/**').at(-1)!;
  const comments = [
    'export class Set ',
    'readonly metadata?: SetMetadata',
    'readonly metadata?: SetTemplateMetadata',
    'readonly size',
  ];
  t.deepEqual(
    comments.map((declaration) => commentOn(declaration).replace(/\s+/g, ' ').trim()),
    ['* A set. *\\/ $& */', '* Of the set. */', '* Of the pod. */', '* Its size. */'],
  );
  t.notRegex(source, /https:\/\/terraform\.local|Registry|Please be aware/);
});
