import test from 'ava';
import {clusterWarning} from './failures.ts';

test("a warning's summary has its matter, without the field and the value", (t) => {
  const matters = {
    'metadata.finalizers: "hold": prefer a name with a domain': 'prefer a name with a domain',
    'spec.ports[3]: same port as spec.ports[1]': 'same port as spec.ports',
    'spec.limits[example.com/gpu]: the amount "1.5, or so" is odd, round it': 'the amount "…" is odd',
    'Replicas are few. Add one.': 'Replicas are few',
    [`spec: ${'lengthy '.repeat(20)}`]: `${'lengthy '.repeat(10).trim()}…`,
  };
  for (const [text, matter] of Object.entries(matters))
    t.deepEqual(clusterWarning(text), [`The cluster warns: ${matter}`, text]);
});
