import {mkdtempSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test, {type ExecutionContext} from 'ava';
import {chartLoads, loadChart} from '../../../provider/helm/load.ts';
import type {Access} from '../../../provider/helm/pull.ts';
import {runHelm} from '../../../provider/helm/program.ts';
import {chartSource} from '../../../provider/helm/source.ts';
import {dig} from '../../../provider/support/json.ts';
import {newKeyring} from '../../../scripts/release/keyring.test-support.ts';
import {resolveTool} from '../../../test-cluster/tools/index.ts';
import {scratch} from '../../harness/environment.ts';
import {scenario} from '../../harness/index.ts';
import {LOGIN, startRepositories} from './repositories.ts';
import {HELM_VERSIONS, release, setUp, values, writeChart} from './support.ts';

/** A file with a new key, in the form that helm reads. */
function keyringOf(t: ExecutionContext, folder: string, name: string): string {
  const keyring = newKeyring(`${name}@example.com`);
  t.teardown(keyring.remove);
  keyring.exportTo(join(folder, `${name}.gpg`));
  return join(folder, `${name}.gpg`);
}

for (const version of HELM_VERSIONS) {
  test.serial(`Helm ${version} gets a chart from each kind of source`, async (t) => {
    const folder = mkdtempSync(join(scratch, 'sources-'));
    const helm = {path: await resolveTool('helm', {version}), signal: new AbortController().signal, secrets: []};
    for (const name of ['HELM_CACHE_HOME', 'HELM_CONFIG_HOME', 'HELM_DATA_HOME', 'BOWLINE_CACHE_DIR']) {
      const before = process.env[name];
      process.env[name] = folder;
      t.teardown(() => void (before === undefined ? delete process.env[name] : (process.env[name] = before)));
    }
    const server = await startRepositories(folder);
    t.teardown(server.close);
    for (const published of ['1.0.0', '1.1.0', '2.0.0', '3.0.0-rc.1']) await server.publish(published);
    const load = (chart: string, repository?: string, wanted?: string, access: Access = LOGIN) =>
      loadChart(
        {
          source: chartSource(chart, repository),
          version: wanted,
          access: {...access, caFile: server.caFile},
          updateDependencies: true,
        },
        helm,
      );

    for (const repository of [server.url, server.oci]) {
      await t.throwsAsync(load('shop', repository, '1.0.0', {...LOGIN, password: 'wrong'}), {
        message: /"?shop.* at version 1.0.0: .*(401|nauthorized|refused the login)/s,
      });
      await t.throwsAsync(load('shop', repository, '9.0.0'), {message: /at version 9.0.0/});
      t.is((await load('shop', repository)).version, '2.0.0');
      t.is((await load('shop', repository, '~1')).version, '1.1.0');
      const [run, access] = [chartLoads(), {...LOGIN, caFile: server.caFile}];
      const request = {source: chartSource('shop', repository), version: '1.1.0', access};
      const before = server.requests.length;
      const {digest} = await loadChart(request, helm, run);
      const requests = server.requests.length;
      t.true(requests > before, 'the cache does not answer for a version');
      await loadChart(request, helm, run);
      await loadChart({...request, digest}, helm);
      t.is(server.requests.length, requests, 'a run asks once, and a repair not at all');
      await t.throwsAsync(loadChart({...request, access: {...access, password: 'wrong'}}, helm, run));
    }
    t.is((await loadChart({source: chartSource('shop', server.plainOci), access: LOGIN}, helm)).version, '2.0.0');
    t.is((await load(`${server.url}/shop-1.0.0.tgz`)).version, '1.0.0');
    t.is((await load(join(folder, 'shop.tgz'))).version, '3.0.0-rc.1');
    await t.throwsAsync(load('shop', server.url, '1.1.0', {...LOGIN, verify: true}), {message: /prov/});

    const [maker, stranger] = ['maker', 'stranger'].map((name) => keyringOf(t, folder, name));
    const signing = ['--sign', '--key=maker', `--keyring=${maker}`, '--version=1.1.0', `--destination=${folder}`];
    await runHelm(helm, ['package', join(folder, 'shop'), ...signing]);
    for (const name of ['shop-1.1.0.tgz', 'shop-1.1.0.tgz.prov'])
      server.files.set(`/${name}`, readFileSync(join(folder, name)));
    for (const [chart, repository] of [['shop', server.url], [join(folder, 'shop-1.1.0.tgz')]] as const) {
      const signedBy = (keyring?: string) => load(chart, repository, '1.1.0', {...LOGIN, verify: true, keyring});
      t.is((await signedBy(maker)).version, '1.1.0');
      await t.throwsAsync(signedBy(stranger), {message: /signature made by unknown entity/});
    }

    await runHelm(helm, ['repo', 'add', 'team', `${server.url}/open`, `--ca-file=${server.caFile}`]);
    t.is((await load('team/shop', undefined, '1.0.0', {})).version, '1.0.0');
    const dependencies = [{name: 'shop', version: '1.0.0', repository: '@team'}];
    const parent = writeChart(join(folder, 'parent'), {
      'Chart.yaml': JSON.stringify({apiVersion: 'v2', name: 'parent', version: '1.0.0', dependencies}),
    });
    await t.throwsAsync(loadChart({source: chartSource(parent), access: {}}, helm), {
      message: /lacks the dependencies shop.*dependency_update/,
    });
    t.deepEqual((await load(parent)).missingDependencies, []);
    for (const [wanted, file] of [
      ['^1.0.0', 'shop-1.0.0.tgz'],
      ['~2', 'shop-2.0.0.tgz'],
    ]) {
      const raised = [{...dependencies[0], version: wanted}];
      writeFileSync(
        join(parent, 'Chart.yaml'),
        JSON.stringify({apiVersion: 'v2', name: 'parent', version: '1.0.0', dependencies: raised}),
      );
      await load(parent);
      t.deepEqual(readdirSync(join(parent, 'charts')), [file]);
    }

    const login = [`--username=${LOGIN.username}`, `--password=${LOGIN.password}`, `--ca-file=${server.caFile}`];
    // Helm finds an archive's login only through an index that gives its whole address.
    const index = String(server.files.get('/index.yaml'));
    server.files.set('/index.yaml', Buffer.from(index.replace('"shop-3', `"${server.url}/shop-3`)));
    await runHelm(helm, ['repo', 'remove', 'team']);
    await runHelm(helm, ['repo', 'add', 'private', server.url, ...login]);
    t.is((await load(`${server.url}/shop-3.0.0-rc.1.tgz`, undefined, undefined, {})).version, '3.0.0-rc.1');
  });
}

scenario(
  'an unpinned version stays until it is moved, and an idle plan needs neither repository nor cache',
  async (s) => {
    await setUp(s, {});
    const server = await startRepositories(s.tf.directory);
    s.t.teardown(server.close);
    const remote = (more = '') =>
      release(
        s,
        `chart = "shop"\nrepository = "${server.oci}"\nrepository_ca_file = "ca.pem"
      repository_username = "${LOGIN.username}"\nrepository_password = "${LOGIN.password}"\n${more}`,
      );
    const installed = async () => dig(await s.kube.get('ConfigMap', 'about'), 'data', 'version');
    await server.publish('1.0.0');
    await s.applyOnly(remote());
    await server.publish('1.1.0');
    await s.applyOnly(remote(values({a: 1})));
    s.t.is(await installed(), '1.0.0');
    await s.applyOnly(remote('version = "1.1.0"'));
    s.t.is(await installed(), '1.1.0');

    server.close();
    s.tf.remove('cache');
    await s.expectNoChanges(remote());
    await s.kube.delete('ConfigMap', 'about');
    await s.applyOnly();
    s.t.is(await installed(), '1.1.0');
  },
);
