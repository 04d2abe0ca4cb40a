import '../../../test-cluster/tools/main.ts';
