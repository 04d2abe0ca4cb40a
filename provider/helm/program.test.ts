import test from 'ava';
import {Overrun} from '../support/program.ts';
import {runForChart, withoutSecrets} from './program.ts';

for (const [title, said, secrets, shown] of [
  ['a whole value', 'refused hunter2', ['hunter2'], 'refused (sensitive)'],
  ['a short value in quotes', "at '/pin': '12' is too short", ['12'], "at '/pin': (sensitive) is too short"],
  ['an alias', "yaml: unknown anchor 'hunter2' referenced", ['*hunter2!x'], 'yaml: unknown anchor … referenced'],
  ['a map', 'yaml: invalid map key: []interface {}{"hunter2"}\nmore', [], 'yaml: invalid map key: …\nmore'],
  ['a tag', 'yaml: cannot decode !!str `hunter2` as a !!int', [], 'yaml: cannot decode !!str … as a !!int'],
])
  test(`helm's error does not quote ${title}`, (t) => t.is(withoutSecrets(said, secrets), shown));

for (const [title, script, limitSeconds, message] of [
  ['never ends', 'process.on("SIGTERM", () => {}); for (;;);', 0.2, /within 0.2 s/],
  [
    'never stops printing',
    'for (;;) try { fs.writeSync(1, Buffer.alloc(2 ** 16)); } catch {}',
    300,
    /more than 128 MB/,
  ],
]) {
  test(`a program that ${title} is stopped`, async (t) => {
    const limits = {signal: new AbortController().signal, secrets: [], limitSeconds};
    await t.throwsAsync(runForChart(process.execPath, ['-e', script], limits), {instanceOf: Overrun, message});
  });
}
