import test from 'ava';
import {addressesOf, servicesBehind} from './addresses.ts';

test('IPs and host names are kept apart, sorted and without duplicates', (t) => {
  const ingress = [
    {ip: '192.0.2.9'},
    {hostname: 'b.example'},
    {ip: '192.0.2.1', hostname: 'a.example'},
    {ip: '192.0.2.9'},
  ];
  const object = {status: {loadBalancer: {ingress}}};
  t.deepEqual(addressesOf(object, 'ip'), ['192.0.2.1', '192.0.2.9']);
  t.deepEqual(addressesOf(object, 'hostname'), ['a.example', 'b.example']);
  t.deepEqual(addressesOf({status: {loadBalancer: {}}}, 'ip'), []);
});

test('an Ingress is answered by its default backend and those of its rules', (t) => {
  const to = (name) => ({service: {name}});
  const paths = [{backend: to('api')}, {backend: {resource: {name: 'bucket'}}}, {backend: to('web')}];
  const spec = {defaultBackend: to('web'), rules: [{host: 'bare.example'}, {http: {paths}}]};
  t.deepEqual(servicesBehind({kind: 'Ingress', spec}), ['api', 'web']);
  t.deepEqual(servicesBehind({kind: 'Service', metadata: {name: 'web'}}), ['web']);
});
