import test from 'ava';
import {readCommand} from './command.ts';

const sh = (script) => ['/bin/sh', '-c', script];

for (const [argv, outcome] of [
  [[], {seconds: 0}],
  [['nginx', '-g', 'daemon off;'], {seconds: 0}],
  [['/bin/false'], {seconds: 0, exitCode: 1}],
  [['sleep', '2m'], {seconds: 120, exitCode: 0}],
  [['sleep', 'infinity'], {seconds: Infinity}],
  [sh('sleep 1 && work; exit 3'), {seconds: 1, exitCode: 3}],
  [sh('echo "no; exit 1"'), {seconds: 0, exitCode: 0}],
  [sh('false; echo on'), {seconds: 0, exitCode: 0}],
  [sh('set -e\nfalse\necho on'), {seconds: 0, exitCode: 1}],
  [sh('work || exit 1'), {seconds: 0}],
  [sh('until nslookup db; do sleep 2; done'), {seconds: 0}],
  [sh('while true; do sleep 2; done'), {seconds: Infinity}],
  [sh('tail -f /dev/null'), {seconds: Infinity}],
]) {
  test(`reads ${JSON.stringify(argv)}`, (t) => t.deepEqual(readCommand(argv), outcome));
}
