import {join, relative} from 'node:path';
import test from 'ava';
import {configFiles, readAsHcl, withOverride} from './cli-config.ts';
import {folderWith, utf16} from './folder.test-support.ts';

const OURS = '"dev_overrides" { "a/b" = "/p" }';
const BLOCK = `provider_installation { ${OURS} }`;
const squeezed = (text: string) => text.replace(/\s+/g, '');

// The caret marks where our entry belongs. Without one, it gets a block of its own.
for (const [title, settings] of Object.entries({
  'no settings': '',
  'other settings': 'credentials "provider_installation.example.com" { token = "}" }',
  'a block in comments': '# provider_installation {}\n// provider_installation {}\n/* provider_installation {} */',
  'a block in a heredoc': 'note = <<END\nprovider_installation { direct {} }\nEND\n',
  'an empty block': 'provider_installation { ^ }',
  'methods of installation': 'host "h" { services = {} }\nprovider_installation { # direct }\n ^ direct {} }',
  "the user's own overrides": 'provider_installation {\r\n dev_overrides = { "a/b" = "/}" }\r\n ^ "direct" {} }',
})) {
  test(`the override is placed among ${title}`, (t) => {
    const expected = settings.includes('^') ? settings.replace('^', OURS) : settings + BLOCK;
    t.is(squeezed(withOverride(settings.replace('^', ''), {'a/b': '/p'})), squeezed(expected));
  });
}

test('a path stays text', (t) => {
  t.true(withOverride('', {'a/b': '/"x"/${y}'}).includes(String.raw`"/\"x\"/\u0024{y}"`));
});

const ALL = ['.terraformrc', '.tofurc', '.terraform.d/credentials.tfrc.json', '.terraform.d/a.tfrc', '.terraform.d/x'];
const MORE = ['.terraform.d/a.tfrc', '.terraform.d/credentials.tfrc.json'];
const XDG = ['xdg/opentofu/tofurc', 'xdg/opentofu/b.tfrc'];

for (const [title, cli, present, named, expected] of [
  ['Terraform', 'terraform', [...ALL, ...XDG], '', ['.terraformrc', ...MORE]],
  ['OpenTofu', 'tofu', [...ALL, ...XDG], '', ['.tofurc', ...MORE]],
  ["OpenTofu with Terraform's file", 'tofu', ['.terraformrc'], '', ['.terraformrc']],
  ['OpenTofu with XDG folders', 'tofu', XDG, '', XDG],
  ['a named file', 'terraform', [...ALL, 'mine'], 'mine', ['mine']],
  ['a named file that is missing', 'terraform', ALL, 'mine', []],
] as const) {
  test(`the files that are read for ${title}`, (t) => {
    const home = folderWith(t, Object.fromEntries(present.map((file) => [file, ''])));
    const env = {XDG_CONFIG_HOME: join(home, 'xdg'), TF_CLI_CONFIG_FILE: named && join(home, named)};
    t.deepEqual(
      configFiles(cli, home, env).map((file) => relative(home, file)),
      [...expected],
    );
  });
}

test('JSON settings become HCL, however they were saved, and a broken file is not quoted', (t) => {
  const settings = {credentials: {h: {token: 't'}}, provider_installation: [{direct: {exclude: ['a/*']}}], x: true};
  const folder = folderWith(t, {good: utf16(JSON.stringify(settings, null, 2)), broken: '{"token": secret'});
  t.is(
    squeezed(readAsHcl(join(folder, 'good'))),
    '"credentials"{"h"{"token"="t"}}"provider_installation"{"direct"{"exclude"=["a/*"]}}"x"=true',
  );
  t.throws(() => readAsHcl(join(folder, 'broken')), {
    message: /broken is not valid JSON\. Correct it, or move it away\.$/,
  });
});
