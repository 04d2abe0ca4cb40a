import test from 'ava';
import {Problem} from './diagnostics.ts';
import * as wire from './messages.ts';
import {resourceMethods} from './resource-methods.ts';

const schema = (version) => ({version, block: {attributes: {}, blocks: {}}});
const summaries = ({diagnostics = []}) => diagnostics.map(({summary}) => summary);

function methodsOf(types) {
  const resources = Object.fromEntries(Object.entries(types).map(([type, resource]) => [type, async () => resource]));
  return resourceMethods({resources}, new AbortController().signal);
}

const NEWER = 'State was written by a newer release';

for (const [title, sourceType, version, expected] of [
  ["at its own type's version, above the target's", 'second', 2, []],
  ['of an older version', 'second', 1, []],
  ["above its own type's version", 'second', 3, [NEWER]],
  ["above its own type's version, though not the target's", 'first', 1, [NEWER]],
  ['of a type that the provider lacks', 'random_id', 9, ['Cannot move this resource']],
]) {
  test(`a move of state ${title} is ${expected.length ? 'refused' : 'made'}`, async (t) => {
    const {MoveResourceState} = methodsOf({
      first: {schema: schema(0)},
      second: {schema: schema(2)},
      target: {schema: schema(1), move: async (type) => (type === 'random_id' ? undefined : {})},
    });
    const request = wire.moveRequest.encode({type: 'target', sourceType, version, raw: {json: Buffer.from('{}')}});
    const response = wire.moveResponse.decode(await MoveResourceState(request));
    t.deepEqual([summaries(response), response.state === undefined], [expected, expected.length > 0]);
  });
}

// A step finds an object, warns or fails. An event is the object's name, if it has one, and then its diagnostics.
for (const [title, steps, limit, expected] of [
  ['without warnings has only its objects', ['a', 'b'], 0, ['a', 'b']],
  ['sends a warning once, with the next object', ['a', 'warning', 'b', 'c'], 0, ['a', 'b warning', 'c']],
  ['sends a warning within its limit', ['warning', 'a', 'b'], 1, ['a warning']],
  ['sends a warning that follows the last object', ['a', 'warning'], 0, ['a', 'warning']],
  ['of nothing still warns', ['warning'], 0, ['warning']],
  ['that fails does not repeat a warning', ['warning', 'a', 'error'], 0, ['a warning', 'error']],
]) {
  test(`a list ${title}`, async (t) => {
    async function* find(_filters, {diagnostics}) {
      for (const step of steps) {
        if (step === 'error') throw new Problem(step, '');
        if (step === 'warning') diagnostics.warn(step, '');
        else yield {displayName: step, state: {}};
      }
    }
    const {ListResource} = methodsOf({listed: {schema: schema(0), list: {schema: schema(0), find}}});
    const events = [];
    for await (const bytes of ListResource(wire.listRequest.encode({type: 'listed', limit}))) {
      const event = wire.listEvent.decode(bytes);
      events.push([event.displayName, ...summaries(event)].join(' ').trim());
    }
    t.deepEqual(events, expected);
  });
}
