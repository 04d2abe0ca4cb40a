export * from '../../test-cluster/index.ts';
