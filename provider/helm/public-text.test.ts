import test from 'ava';
import {printableMessage} from './public-text.ts';

const chart = {texts: ['templates/a.yaml', '{{ fail (printf "bad token %s" (upper .Values.token)) }}']};
const values = {token: 'made-up-token\n', pin: 'ab'};

for (const [said, printed] of [
  ["at '/token': 'made-up-token\\n' does not match", "at '/token': (hidden) does not match"],
  ["at '/pin': 'ab' is too short", "at '/pin': (hidden) is too short"],
  [
    'execution error at (shop/templates/a.yaml:1:3): bad token MADE-UP',
    'execution error at (shop/templates/a.yaml:1:3): bad token (hidden)',
  ],
  [
    'executing "shop/templates/a.yaml" at <.x>: range can\'t iterate over Made',
    'executing "shop/templates/a.yaml" at <.x>: range can\'t iterate over (hidden)',
  ],
  ['cannot use made-up-token here', 'cannot use (sensitive) here'],
])
  test(`helm says: ${said}`, (t) =>
    t.is(printableMessage(said, {name: 'shop', namespace: 'shop'}, chart, values), printed));
