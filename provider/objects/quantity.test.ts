import test from 'ava';
import {parseDuration} from '../support/duration.ts';
import {parseQuantity} from './quantity.ts';

test('spellings of one quantity are equal, and different ones are not', (t) => {
  for (const [a, b] of [
    ['0.5', '500m'],
    ['1024Mi', '1Gi'],
    ['1e3', '1k'],
    ['.5Ki', '512'],
    ['1E', '1e18'],
    ['0.1n', '1n'],
  ]) {
    t.is(parseQuantity(a), parseQuantity(b), `${a} = ${b}`);
  }
  t.not(parseQuantity('1G'), parseQuantity('1Gi'));
  t.is(parseQuantity('-250m'), -250_000_000n);
});

test('what is no quantity or duration is undefined', (t) => {
  for (const text of ['', '.', 'Mi', '1K', '1 Gi', '1GB', '1e']) t.is(parseQuantity(text), undefined, text);
  for (const text of ['', '10', '5 m', '1d', '-1s']) t.is(parseDuration(text), undefined, text);
  t.is(parseDuration('1h30m0.5s'), 5_400_500);
});
