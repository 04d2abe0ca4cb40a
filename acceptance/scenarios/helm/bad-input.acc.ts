import {scenario} from '../../harness/index.ts';
import {configMap, release, setUp, writeChart} from './support.ts';

scenario('bad input is an error at plan that says where, and quotes no sensitive value', async (s) => {
  await setUp(s, {'templates/a.yaml': configMap('a')});
  const charts: Record<string, Record<string, string>> = {
    template: {'templates/bad.yaml': '\n\n{{ fail (print "refused " .Values.password) }}'},
    schema: {'values.schema.json': '{"properties": {"password": {"pattern": "^[0-9]+$"}}}'},
    twice: {'templates/a.yaml': configMap('a'), 'templates/b.yaml': configMap('a', '{k: v}')},
  };
  for (const [name, files] of Object.entries(charts)) writeChart(s.tf.path(name), files);
  const cases: [name: string, body: string, error: RegExp][] = [
    ['template', 'chart = "./template"', /shop\/templates\/bad.yaml:3:\d+\): refused \(hidden\)/],
    ['schema', 'chart = "./schema"', /at '\/password'.*does not match pattern/],
    [
      'twice',
      'chart = "./twice"',
      /is given twice: It is in shop\/templates\/a.yaml, and again in shop\/templates\/b.yaml/,
    ],
    ['missing', 'chart = "./missing"', /Looked for the chart at .*\/missing: There is no such folder/],
    ['version', 'chart = "./chart"\nversion = "2.0.0"', /version is "2.0.0", but the chart at .* is version 1.0.0/],
    [
      'post',
      'chart = "./chart"\npostrender = {binary_path = "./absent"}',
      /post-renderer failed: .\/absent: It could not be run/,
    ],
  ];
  const secret = 'set_sensitive = [{name = "password", value = "hunter-two"}]';
  const config = cases.map(([name, body]) => release(s, `${body}\n${secret}`).replaceAll('"shop"', `"${name}"`));
  const errors = await s.fails('plan', config.join(''), /./);
  for (const [, , error] of cases) s.t.regex(errors, error);
  s.t.notRegex(errors, /hunter/);

  const invalid = await s.fails('plan', release(s, 'values = ["a: ["]\ntimeout = -1'), /values\[0\]: Invalid YAML/);
  s.t.regex(invalid, /timeout must be a whole number/);

  s.tf.provider(`config_path = ${JSON.stringify(s.tf.kubeconfig)}\nhelm_path = "./absent"`);
  await s.fails('plan', release(s), /helm_path is ".\/absent", which was not found/);
});
