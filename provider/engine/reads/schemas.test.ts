import test from 'ava';
import {forbidden, json, serve, status} from '../../kube/testing/server.ts';
import {schemaOf} from './schemas.ts';
import {standaloneSession} from '../session/session.ts';

const widgets = {apiVersion: 'example.com/v1', kind: 'Widget', plural: 'widgets', namespaced: true};
const spec = {type: 'object', properties: {size: {type: 'integer'}}};
const definition = json({spec: {versions: [{name: 'v1', schema: {openAPIV3Schema: {properties: {spec}}}}]}});
const unavailable = status(503, 'ServiceUnavailable');
const specOf = (schema) => schema.root.properties.spec;

test('a schema read outlasts an outage, also for a caller that retries only briefly', async (t) => {
  const {client, seen} = await serve(t, [unavailable, unavailable, definition]);
  const getJson = client.getJson.bind(client);
  const budgets = [];
  client.getJson = (path, options) => (budgets.push(options.retry), getJson(path, options));
  const session = standaloneSession(client, {retry: 'short'});
  t.deepEqual(specOf(await schemaOf(widgets, session)), spec);
  t.deepEqual(specOf(await schemaOf(widgets, session)), spec);
  t.is(seen.length, 3);
  t.deepEqual(budgets, [undefined], 'one read, with the ordinary budget');
});

test('a schema read that failed is an error, and the next caller asks again', async (t) => {
  const {client} = await serve(t, [unavailable, definition], {budget: {totalMs: 0}});
  const session = standaloneSession(client);
  t.like(await t.throwsAsync(schemaOf(widgets, session)), {status: 503});
  t.deepEqual(specOf(await schemaOf(widgets, session)), spec);
});

test('a schema that may not be read is asked for once', async (t) => {
  const {client, seen} = await serve(t, [forbidden('get')]);
  const session = standaloneSession(client);
  t.is(await schemaOf(widgets, session), undefined);
  t.is(await schemaOf(widgets, session), undefined);
  t.deepEqual(
    seen.map(({path}) => path),
    ['/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com', '/openapi/v3/apis/example.com/v1'],
  );
});
