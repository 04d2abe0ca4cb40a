import js from '@eslint/js';
import {defineConfig} from 'eslint/config';
import typescript from 'typescript-eslint';

const tests = ['**/*.test.ts', '**/*.acc.ts', '**/*.test-support.ts'];

/** Keeps the imports of `files` out of the `forbidden` folders. */
const layer = (files, forbidden, ignores = []) => ({
  files,
  ignores: [...tests, ...ignores],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `(^|/)(${[...forbidden, 'acceptance', 'cli'].join('|')})/`,
            message: 'Imports point one way: see docs/architecture.md.',
          },
        ],
      },
    ],
  },
});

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
  {files: tests, rules: {'@typescript-eslint/no-non-null-assertion': 'off'}},
  layer(['provider/terraform/**'], ['kube', 'schema', 'engine', 'resources']),
  layer(['provider/kube/**'], ['terraform', 'schema', 'engine', 'resources']),
  layer(['provider/schema/**'], ['kube', 'engine', 'resources']),
  layer(['provider/engine/**'], ['resources']),
  layer(
    ['resources/**'],
    ['kube', 'engine', 'terraform'],
    ['resources/{index,kinds,lookups}.ts', 'resources/{manifest,partial,fleet,custom}/**'],
  ),
);
