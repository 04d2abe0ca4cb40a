import test from 'ava';
import {withoutSecrets} from './program.ts';

for (const [title, said, secrets, shown] of [
  ['a whole value', 'refused hunter2', ['hunter2'], 'refused (sensitive)'],
  ['a short value in quotes', "at '/pin': '12' is too short", ['12'], "at '/pin': (sensitive) is too short"],
  ['an alias', "yaml: unknown anchor 'hunter2' referenced", ['*hunter2!x'], 'yaml: unknown anchor … referenced'],
  ['a map', 'yaml: invalid map key: []interface {}{"hunter2"}\nmore', [], 'yaml: invalid map key: …\nmore'],
  ['a tag', 'yaml: cannot decode !!str `hunter2` as a !!int', [], 'yaml: cannot decode !!str … as a !!int'],
])
  test(`helm's error does not quote ${title}`, (t) => t.is(withoutSecrets(said, secrets), shown));
