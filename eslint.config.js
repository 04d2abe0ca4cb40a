import {dirname, join, relative} from 'node:path';
import js from '@eslint/js';
import {defineConfig} from 'eslint/config';
import typescript from 'typescript-eslint';

const tests = ['**/*.test.ts', '**/*.acc.ts', '**/*.test-support.ts'];

/** What each folder may import, besides itself. docs/architecture.md explains the order. */
const SUPPORT = ['provider/support'];
const OBJECTS = [...SUPPORT, 'provider/objects'];
const SCHEMA = [...OBJECTS, 'provider/terraform', 'provider/schema'];
// What every engine is built from. Each may import those before it.
const SHARED = ['session', 'reads', 'waits', 'writes', 'replacement'].map((folder) => `provider/engine/${folder}`);
const COMMON = [...SCHEMA, 'provider/kube', ...SHARED];
// The engines for objects of any kind report through diagnostics and the log, and never see a resource's state or schema.
const STATELESS = [
  ...OBJECTS,
  'provider/kube',
  ...SHARED,
  'provider/terraform/diagnostics.ts',
  'provider/terraform/log.ts',
  'provider/terraform/stored.ts',
];
const ENGINES = [...COMMON, 'provider/engine', 'provider/config'];
const KINDS = [
  'admission',
  'apps',
  'autoscaling',
  'batch',
  'cluster',
  'core',
  'devices',
  'networking',
  'policy',
  'rbac',
  'shared',
  'storage',
].map((folder) => `resources/${folder}`);
const ADAPTERS = ['credentials', 'data-sources', 'fleet', 'functions', 'manifest', 'partial', 'patch', 'actions'].map(
  (folder) => `resources/${folder}`,
);

const LAYERS = {
  'provider/support': ['package.json'],
  'provider/terraform': SUPPORT,
  'provider/launch': [...SUPPORT, 'provider/terraform'],
  'provider/objects': SUPPORT,
  'provider/kube': OBJECTS,
  'provider/schema': SCHEMA,
  'provider/config': COMMON,
  ...Object.fromEntries(SHARED.map((folder, i) => [folder, [...SCHEMA, 'provider/kube', ...SHARED.slice(0, i)]])),
  'provider/engine/apply': STATELESS,
  'provider/engine/bundle': [...STATELESS, 'provider/engine/apply'],
  'provider/engine/patch': STATELESS,
  'provider/engine/typed': [...COMMON, 'provider/engine/patch/displaced.ts'],
  'provider/kustomize': STATELESS,
  'provider/helm': [...STATELESS, 'provider/kustomize', 'provider/engine/apply', 'provider/engine/bundle'],
  'resources/helm': [...ENGINES, 'provider/helm', 'resources/shared', 'resources/sets', 'resources/kinds.ts'],
  'resources/helm-provider': [
    ...ENGINES,
    'provider/helm',
    'provider/launch/served.ts',
    'resources/helm',
    'resources/sets',
  ],
  'provider/main.ts': ['provider', 'resources/index.ts', 'resources/helm-provider/provider.ts'],
  ...Object.fromEntries(KINDS.map((folder) => [folder, [...SCHEMA, ...KINDS]])),
  ...Object.fromEntries(ADAPTERS.map((folder) => [folder, [...ENGINES, 'resources/shared', 'resources/kinds.ts']])),
  'resources/sets': [...ENGINES, 'provider/kustomize', 'resources/shared', 'resources/kinds.ts'],
  'resources/bundle': [...ENGINES, 'provider/kustomize', 'resources/sets'],
  'resources/kinds.ts': [...ENGINES, ...KINDS],
  'resources/index.ts': [...ENGINES, 'resources'],
  'test-cluster': SUPPORT,
  cli: ['package.json', 'provider', 'resources', 'test-cluster'],
  scripts: ['package.json', 'provider', 'resources', 'test-cluster', 'cli'],
  acceptance: ['provider', 'resources', 'test-cluster', 'cli', 'scripts'],
};

const isWithin = (path, folder) => path === folder || path.startsWith(`${folder}/`);

/** A file in no layer is reported too, so that a new folder has to take its place in the order. */
const layers = {
  create(context) {
    const file = relative(import.meta.dirname, context.filename);
    const layer = Object.keys(LAYERS).find((folder) => isWithin(file, folder));
    // A kind's hooks are the part of it that calls the cluster.
    const allowed = layer && [layer, ...LAYERS[layer], ...(file.endsWith('.hooks.ts') ? ENGINES : [])];
    const check = ({source}) => {
      if (!source?.value?.startsWith('.')) return;
      const target = join(dirname(file), source.value);
      if (!allowed?.some((folder) => isWithin(target, folder)))
        context.report({node: source, message: `${layer ?? 'A folder outside LAYERS'} may not import ${target}.`});
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};

export default defineConfig(
  {ignores: ['dist/', '.cache/']},
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: {globals: {process: 'readonly', console: 'readonly'}},
    rules: {
      eqeqeq: ['error', 'always', {null: 'ignore'}],
      '@typescript-eslint/no-dynamic-delete': 'off',
      '@typescript-eslint/no-unused-vars': ['error', {ignoreRestSiblings: true, argsIgnorePattern: '^_'}],
    },
  },
  // What decides about a release stays small enough to be read as a table.
  {files: ['provider/helm/*.ts', 'resources/helm/*.ts'], ignores: tests, rules: {complexity: ['error', 16]}},
  {files: tests, rules: {'@typescript-eslint/no-non-null-assertion': 'off'}},
  {
    files: ['**/*.{ts,cts}'],
    ignores: [...tests, 'examples/**'],
    plugins: {bowline: {rules: {layers}}},
    rules: {'bowline/layers': 'error'},
  },
);
