import {scenario} from '../../harness/index.ts';
import {bowline, succeeding, temporary} from '../adoption/support.ts';
import {configMap, release, statuses} from '../helm/support.ts';
import {RELEASE, setUpHelm, use} from './support.ts';

const CHART = {'templates/a.yaml': configMap('about', '{mode: slow}')};

for (const [major, cli, where] of [
  [2, 'tofu', []],
  [3, 'terraform', ['--project', '.']],
] as const)
  scenario(
    `try shows the drift of hashicorp/helm ${major}, and install ${where.join(' ')} repairs it`,
    {cli},
    async (s) => {
      await setUpHelm(s, CHART);
      await use(s, 'peer', major);
      for (const file of ['provider.tf', 'versions.tf']) s.tf.remove(file);
      await s.applyOnly(release(s, '', 'helm_release'));
      await s.kube.patch('ConfigMap', 'about', {data: {mode: 'edited'}});
      const before = [s.tf.read('terraform.tfstate'), await s.kube.get('ConfigMap', 'about')];
      Object.assign(s.tf.env, {HOME: temporary('home'), XDG_CONFIG_HOME: '', XDG_DATA_HOME: ''});
      const options = {cwd: s.tf.directory, env: s.tf.env};

      const tried = await succeeding(bowline(['try', '--cli', s.tf.cli, '--', '-no-color'], options));
      s.t.regex(
        tried,
        /~ ConfigMap\/about[^]*\(update helm_release\.shop\)\.\n1 release has drift that hashicorp\/helm/,
      );
      s.t.deepEqual([s.tf.read('terraform.tfstate'), await s.kube.get('ConfigMap', 'about')], before);

      const refused = await bowline(['install', '--as', 'hashicorp/helm@1.3.2', ...where], options);
      s.t.regex(refused.stderr, /^bowline: Bowline has the schemas of hashicorp\/helm 2\.x and 3\.x, .*3\.1\.99\.\n$/);
      await succeeding(bowline(['install', '--as', `hashicorp/helm@${major}.99.0`, ...where], options));
      s.tf.useMirror();
      s.tf.remove('versions.tf');
      s.tf.write('cli.tfrc', '');
      s.t.deepEqual((await s.applyOnly()).actions, {[RELEASE]: 'update'});
      s.t.deepEqual([(await s.kube.get('ConfigMap', 'about')).data, await statuses(s)], [{mode: 'slow'}, ['deployed']]);
      await s.destroy();
      s.t.regex(
        await succeeding(bowline(['uninstall', '--as', 'hashicorp/helm', ...where], options)),
        /^Removed .*helm/,
      );
    },
  );
