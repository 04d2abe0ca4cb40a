import {resolve} from 'node:path';
import test from 'ava';
import {chartSource, describeSource, isExactVersion, type ChartSource} from './source.ts';

const local = (path: string): ChartSource => ({type: 'local', path: resolve(path)});
const sources: [chart: string, repository: string, expected: ChartSource][] = [
  ['./missing', '', local('missing')],
  ['charts/here', '', local('charts/here')],
  ['here', 'charts', local('charts/here')],
  ['web', './other', local('other/web')],
  ['stable/web', '', {type: 'named', repository: 'stable', name: 'web'}],
  ['web', 'stable', {type: 'named', repository: 'stable', name: 'web'}],
  ['web', 'https://example.com', {type: 'repository', url: 'https://example.com', name: 'web'}],
  ['./missing', 'https://example.com', local('missing')],
  ['charts/here', 'https://example.com', local('charts/here')],
  ['team/web', 'https://example.com', {type: 'repository', url: 'https://example.com', name: 'team/web'}],
  ['web', 'oci://example.com/charts/', {type: 'oci', url: 'oci://example.com/charts/web'}],
  ['oci://example.com/web', '', {type: 'oci', url: 'oci://example.com/web'}],
  ['https://example.com/web.tgz', '', {type: 'archive', url: 'https://example.com/web.tgz'}],
];
for (const [chart, repository, expected] of sources) {
  test(`chart "${chart}" in "${repository}"`, (t) =>
    t.deepEqual(
      chartSource(chart, repository, (path) => path === 'charts/here'),
      expected,
    ));
}

test('a description leaves out the password in an address', (t) =>
  t.is(
    describeSource(chartSource('web', 'https://me:hunter@example.com/a')),
    'the chart "web" of https://example.com/a',
  ));

test('a range is not an exact version', (t) =>
  t.deepEqual(['1.2.3', 'v1.2.3-rc.1+b', '1.2', '~1.2.3', '1.2.x'].map(isExactVersion), [
    true,
    true,
    false,
    false,
    false,
  ]));
