// Unit tests sit beside their source. ava.acceptance.config.js runs the tests that need a cluster.
import {avaConfig} from './scripts/ava-config.js';

export default () => avaConfig(['**/*.test.ts', '!dist/**'], {timeout: '3m'});
