// npm runs this before it packs the project, and when it installs it from git.
import {join} from 'node:path';
import {ROOT} from './build/bundle.ts';
import {buildCommand} from './release/command.ts';

await buildCommand(join(ROOT, 'dist/npm'));
