import test from 'ava';
import {loginFor, withLogins} from './logins.ts';

const login = (url: string, password = 'p') => ({url, username: 'u', password});

for (const [given, chart, isFound] of [
  ['oci://r.example.com', 'oci://r.example.com/charts/shop', true],
  ['R.example.com/other', 'oci://r.example.com/charts/shop', true],
  ['oci://docker.io', 'oci://registry-1.docker.io/team/shop', true],
  ['oci://r.example.com', 'oci://r.example.com:5000/shop', false],
  ['oci://r.example.com', 'oci://r.example.com.example.org/shop', false],
] as const)
  test(`a login at ${given} is ${isFound ? '' : 'not '}sent for ${chart}`, (t) =>
    void t.is(loginFor(chart, {registries: [login(given)]}) !== undefined, isFound));

test("the provider's logins win over a credential store, which keeps its other hosts", (t) => {
  const saved = {credsStore: 'keys', auths: {a: {}, b: {}}, credHelpers: {c: 'cloud'}};
  t.deepEqual(withLogins(saved, [login('oci://a', 'old'), login('oci://a')]), {
    auths: {a: {auth: btoa('u:p')}, b: {}},
    credHelpers: {b: 'keys', c: 'cloud'},
  });
});
