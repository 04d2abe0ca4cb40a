import test from 'ava';
import {folderWith, utf16} from '../folder.test-support.ts';
import {findCli} from '../programs.ts';
import {checkPlanArguments} from './command.ts';
import {inspectFolder} from './folder.ts';
import {changesIn, summary} from './summary.ts';

const INCUMBENT = 'registry.terraform.io/hashicorp/kubernetes';
const lock = (address: string, cli = 'terraform') => `# By "${cli} init".\n\nprovider "${address}" {\n}\n`;
const locked = (content: string | Buffer) => ({'main.tf': '', '.terraform.lock.hcl': content});

for (const [title, files, message] of [
  ['no configuration', {'notes.txt': ''}, /holds no \.tf files\. Run "bowline try" where/],
  ['no lock file', {'cdk.tf.json': ''}, /not initialised\. Run "terraform init" or "tofu init"/],
  ['only a committed lock file', locked(lock(INCUMBENT, 'tofu')), /not initialised\. Run "tofu init"/],
  ['other providers', locked(lock('registry.terraform.io/hashicorp/aws')), /does not use hashicorp\/kubernetes/],
  ['Bowline', locked(lock('terraform.local/bowline/kubernetes')), /uses Bowline already\. Run "terraform plan"/],
] as const)
  test(`a folder with ${title} is refused`, (t) =>
    void t.throws(() => inspectFolder(folderWith(t, files), {}), {message}));

test('the lock file names the CLI and the address, however it was saved', (t) => {
  const folder = folderWith(t, {...locked(utf16(lock(INCUMBENT, 'tofu'))), 'data/x': ''});
  t.deepEqual(inspectFolder(folder, {TF_DATA_DIR: 'data'}), {cli: 'tofu', addresses: [INCUMBENT]});
});

test('a missing CLI is named', (t) => {
  t.throws(() => findCli(undefined, ['no-such-cli']), {message: /^Cannot find no-such-cli\. Put it on PATH/});
});

test('arguments that write a file are refused', (t) => {
  const message = /writes no file/;
  for (const args of [['-out=plan'], ['--out', 'plan'], ['-generate-config-out=x.tf']])
    t.throws(() => checkPlanArguments(args, {}), {message});
  t.throws(() => checkPlanArguments([], {TF_CLI_ARGS_plan: '-no-color "-generate-config-out=x.tf"'}), {message});
  t.notThrows(() => checkPlanArguments(['-var', 'flag=-out', '-target=a.out'], {}));
});

const plan = (changes: object) =>
  changesIn({resource_changes: Object.entries(changes).map(([address, change]) => ({address, change}))});
const update = (before: object, after: object, after_unknown = {}) => ({
  actions: ['update'],
  before,
  after,
  after_unknown,
});
const [CREATE, REPLACE] = [{actions: ['create']}, {actions: ['delete', 'create']}];
const SCALED = update({spec: [{replicas: 1}]}, {spec: [{replicas: 2}]});

for (const [title, bowline, incumbent, expected] of [
  ['reads and no-ops', {a: {actions: ['read']}, b: {actions: ['no-op']}}, {}, 'change nothing: its plan is empty.'],
  [
    'pending edits',
    {a: CREATE, b: SCALED},
    {a: CREATE, b: SCALED},
    'change nothing. Both providers plan the same 2 changes.',
  ],
  [
    'zero values and unknowns',
    {a: update({n: 1, x: '', y: [], version: '7', object: 1}, {n: 2, x: null, y: null, object: 2}, {version: true})},
    {a: update({n: 1}, {n: 2})},
    'change nothing. Both providers plan the same change.',
  ],
  [
    'another action',
    {a: REPLACE, b: CREATE},
    {a: SCALED, b: CREATE},
    'add 1 change (replace a). Both providers plan the other change.',
  ],
  [
    'one more value in the same update',
    {a: update({spec: [{replicas: 1, paused: true}]}, {spec: [{replicas: 2}]})},
    {a: SCALED},
    'add 1 change (update a).',
  ],
  ['changes on either side', {a: SCALED}, {b: SCALED}, 'add 1 change (update a) and drop 1 change (update b).'],
  [
    'many changes',
    {a: CREATE, b: CREATE, c: CREATE, d: REPLACE},
    {},
    'add 4 changes (replace d, create a, create b and 1 more).',
  ],
] as const)
  test(`the summary of ${title}`, (t) =>
    void t.is(summary(plan(bowline), plan(incumbent)), `Switching to Bowline would ${expected}`));

test('a changed output counts, and a failed comparison is owned up to', (t) => {
  const changes = changesIn({output_changes: {ip: {actions: ['update'], before: 'a', after: 'b'}}});
  t.regex(summary(changes, undefined), /^Bowline plans 1 change \(update output\.ip\)\. .* were not compared\.$/);
});
