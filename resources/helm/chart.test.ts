import test from 'ava';
import type {State} from '../../provider/terraform/value.ts';
import {versionWanted} from './chart.ts';

const remote = {chart: 'shop', repository: 'https://example.com'};
const archive = {chart: 'https://example.com/shop.tgz'};
const versions: [title: string, prior: State, config: State, expected: string | undefined][] = [
  ['unpinned', remote, remote, '1.2.0'],
  ['unpinned, at a mirror', remote, {...remote, repository: 'oci://example.com/charts'}, '1.2.0'],
  ['unpinned, of another chart', remote, {...remote, chart: 'store'}, undefined],
  ['newly pinned', remote, {...remote, version: '2.0.0'}, '2.0.0'],
  ['a range that stays', {...remote, version: '~1'}, {...remote, version: '~1'}, '1.2.0'],
  ['a range that changes', {...remote, version: '~1'}, {...remote, version: '^1'}, '^1'],
  ['an address, which holds one version only', archive, archive, undefined],
];
for (const [title, prior, config, expected] of versions) {
  test(`the version that is asked for: ${title}`, (t) =>
    t.is(versionWanted(config, prior, {name: 'shop', version: '1.2.0'}), expected));
}
