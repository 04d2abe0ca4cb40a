import test from 'ava';
import {ApiError} from './index.ts';
import {call, json, page, serve, status} from './testing/server.ts';

const VERSION = 'example.com/v1';
const served = json({resources: [{name: 'widgets', kind: 'Widget', namespaced: true, verbs: ['get']}]});
const listing = (...versions) => json({groups: [{versions: versions.map((groupVersion) => ({groupVersion}))}]});

/** Each path gives its replies in turn, and then repeats the last. */
async function discover(t, version, groups, apiVersion = VERSION) {
  const route = (response, request) => {
    const replies = request.path === '/apis' ? groups : version;
    (replies.length > 1 ? replies.shift() : replies[0])(response, request);
  };
  const {client} = await serve(t, [route]);
  return client.discover(apiVersion, 'Widget', call);
}

for (const [title, version, groups, plural] of [
  ['a version that is not listed is gone', [page(404)], [listing('other.com/v1')], undefined],
  ['a version is gone though its group has another', [page(404)], [listing('example.com/v2')], undefined],
  ['a version that leaves the list a moment later is gone', [page(404)], [listing(VERSION), listing()], undefined],
  ['a listed version is asked for again after a 404', [page(404), page(404), served], [listing(VERSION)], 'widgets'],
]) {
  test(title, async (t) => t.is((await discover(t, version, groups))?.plural, plural));
}

for (const [title, version, groups, message, apiVersion] of [
  ['the version stays listed', [status(404, 'NotFound')], [listing(VERSION)], /lists example.com\/v1, but/],
  ['the list of groups is a 404 too', [page(404)], [page(404)], /404/],
  ['the list of groups is something else', [page(404)], [json({routes: []})], /other than Kubernetes discovery/],
  ['the version is the core one', [page(404)], [listing()], /404/, 'v1'],
]) {
  test(`a 404 is an error if ${title}`, async (t) => {
    await t.throwsAsync(discover(t, version, groups, apiVersion), {instanceOf: ApiError, message});
  });
}

for (const [title, reply, isLeftOut] of [
  ['is down', page(503), true],
  ['is forbidden', status(403, 'Forbidden'), true],
  ['is throttled to the end', status(429, 'TooManyRequests'), false],
  ['fails', status(500, 'InternalError'), false],
  ['refuses the credentials', status(401, 'Unauthorized'), false],
]) {
  test(`a group that ${title} ${isLeftOut ? 'is left out with a warning' : 'fails the list of kinds'}`, async (t) => {
    const routes = {'/apis': listing(VERSION), [`/apis/${VERSION}`]: reply};
    const route = (response, request) => (routes[request.path] ?? json({resources: []}))(response, request);
    const {client} = await serve(t, [route], {budget: {shortMs: 0, totalMs: 50}});
    const warnings = [];
    const listed = client.kinds({...call, onWarning: (text) => warnings.push(text)});
    if (!isLeftOut) return void (await t.throwsAsync(listed, {instanceOf: ApiError}));
    t.deepEqual(await listed, []);
    t.regex(warnings.join(), /example.com\/v1 were left out/);
  });
}
