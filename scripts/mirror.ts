import {resolve} from 'node:path';
import {buildMirror} from './build/package.ts';

const mirror = resolve(process.argv[2] ?? 'dist/mirror');
await buildMirror(mirror);
console.log(mirror);
