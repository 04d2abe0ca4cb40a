import {resolve} from 'node:path';
import {buildRelease} from './release/archive.ts';

console.error('Building the single executable');
console.log((await buildRelease(resolve(process.argv[2] ?? 'dist/release'))).join('\n'));
