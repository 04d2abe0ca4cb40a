import '../../test-cluster/main.ts';
