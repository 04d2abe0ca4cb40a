// Loaded into each test file's process, so that .ci/run can name the slowest files.
import {appendFileSync} from 'node:fs';
import {relative} from 'node:path';
import {fileURLToPath} from 'node:url';
import test from 'ava';

const times = process.env.BOWLINE_FILE_TIMES;
const file = relative('.', fileURLToPath(test.meta.file));
if (times) process.on('exit', () => appendFileSync(times, `${Math.round(process.uptime())} s ${file}\n`));
