import test from 'ava';
import {PLATFORM} from '../../provider/support/release.ts';
import {folderWith, utf16} from '../folder.test-support.ts';
import {findCli} from '../programs.ts';
import {allPlanArguments, checkPlanArguments, variablesIn, withoutArguments} from './arguments.ts';
import {inspectFolder, requireWorkspace} from './folder.ts';
import {changesIn, summary} from './summary.ts';

const INCUMBENT = 'registry.terraform.io/hashicorp/kubernetes';
const HELM = 'registry.terraform.io/hashicorp/helm';
const lock = (address: string, cli = 'terraform', version = '3.1.0') =>
  `# By "${cli} init".\n\nprovider "${address}" {\n  version = "${version}"\n}\n`;
const locked = (content: string | Buffer) => ({'main.tf': '', '.terraform.lock.hcl': content});
const UNPACKED = `.terraform/providers/${INCUMBENT}/3.1.0/${PLATFORM}`;
const STAND_IN = {[`${UNPACKED}/provider.cjs`]: '', [`${UNPACKED}/GetProviderSchema.pb`]: ''};

for (const [title, files, message] of [
  ['Bowline under the other name', {...locked(lock(INCUMBENT)), ...STAND_IN}, /uses Bowline already, as hashicorp/],
  ['hashicorp/helm 1', {...locked(lock(HELM, 'terraform', '1.3.2')), '.terraform/x': ''}, /none for 1\.3\.2/],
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
  t.deepEqual(inspectFolder(folder, {TF_DATA_DIR: 'data'}), {
    cli: 'tofu',
    providers: [{address: INCUMBENT, version: '3.1.0'}],
    workspace: 'default',
  });
});

test('a copy of Bowline that is no longer the locked version is ignored', (t) => {
  const folder = folderWith(t, {...locked(lock(INCUMBENT, 'terraform', '3.0.0')), ...STAND_IN});
  t.deepEqual(inspectFolder(folder, {}).providers, [{address: INCUMBENT, version: '3.0.0'}]);
});

test('hashicorp/helm is tried beside a hashicorp/kubernetes that is Bowline already', (t) => {
  const folder = folderWith(t, {...locked(lock(INCUMBENT) + lock(HELM, 'terraform', '2.17.0')), ...STAND_IN});
  t.deepEqual(inspectFolder(folder, {}).providers, [{address: HELM, version: '2.17.0'}]);
});

test('the selected workspace must exist', (t) => {
  const folder = folderWith(t, {...locked(lock(INCUMBENT)), 'data/environment': 'prod'});
  const selected = (TF_WORKSPACE: string) => inspectFolder(folder, {TF_DATA_DIR: 'data', TF_WORKSPACE});
  const listed = '  default\n* prod\n  staging\n\n';
  t.deepEqual([selected('').workspace, selected('staging').workspace], ['prod', 'staging']);
  for (const name of ['', 'staging']) t.notThrows(() => requireWorkspace(selected(name), listed));
  t.throws(() => requireWorkspace(selected('stag'), listed), {message: /^There is no workspace "stag"\. Select one/});
});

test('a missing CLI is named', (t) => {
  t.throws(() => findCli(undefined, ['no-such-cli']), {message: /^Cannot find no-such-cli\. Put it on PATH/});
});

for (const [given, TF_CLI_ARGS_plan, message] of [
  [['-out=plan'], '', /writes no file/],
  [['--out', 'plan'], '', /writes no file/],
  [['-generate-config-out=x.tf'], '', /writes no file/],
  [[], '-no-color "-generate-config-out=x.tf"', /writes no file/],
  [['-refresh-only'], '', /Leave -refresh-only out/],
] as const)
  test(`${given.join(' ') || TF_CLI_ARGS_plan} is refused`, (t) =>
    void t.throws(() => checkPlanArguments(allPlanArguments(given, {TF_CLI_ARGS_plan})), {message}));

test('a value that looks like a refused argument is let through', (t) => {
  const env = {TF_CLI_ARGS: '-var "flags=-a -out"'};
  t.notThrows(() => checkPlanArguments(allPlanArguments(['-var', 'flag=-out', '-target=a.out'], env)));
});

test("of the plan's arguments, other commands get only the variables", (t) => {
  const env = {
    TF_CLI_ARGS: String.raw`-input=false -var a="\"b c\""`,
    TF_CLI_ARGS_plan: String.raw`-var-file='my prod.tfvars' -var d=e\ f`,
    TF_VAR_kept: '1',
  };
  t.deepEqual(variablesIn(allPlanArguments(['-target=a.b', '--var-file', 'last.tfvars'], env)), [
    '-var-file=my prod.tfvars',
    '-var=d=e f',
    '-var=a="b c"',
    '--var-file=last.tfvars',
  ]);
  t.deepEqual(withoutArguments(env), {TF_VAR_kept: '1'});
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

test("a release's own plan is no difference, and its drift is named", (t) => {
  const releases = (changes: object) =>
    changesIn({
      resource_changes: Object.entries(changes).map(([address, change]) => ({address, change, type: 'helm_release'})),
    });
  const before = {version: '1', metadata: {revision: 1}};
  const theirs = releases({a: update(before, {version: '2'}, {metadata: true})});
  const ours = releases({
    a: update(before, {version: '2', metadata: {revision: 2}, changes: '~ Service/a'}),
    b: update(before, {...before, changes: '~ Service/b'}),
  });
  t.regex(summary(ours, theirs), /add 1 change \(update b\)\. Both .* other change\.\n1 release has drift that/);
});
