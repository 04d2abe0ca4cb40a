// The only file of the model that reads the provider's declarations.
import {isNested, rules, type Kind, type Shape} from '../../provider/schema/index.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {isObject, objectOf, type Json, type JsonObject} from '../../provider/support/json.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {kinds} from '../../resources/kinds.ts';
import type {Field} from './subject.ts';

export const currentNames = Object.keys(kinds).filter((name) => !kinds[name]?.supersededBy);

const walked = new WeakMap<Shape, Field[]>();

function fieldsOf(shape: Shape): Field[] {
  const known = walked.get(shape);
  if (known) return known;
  const members = shape.members.filter(({local, readOnly}) => !local && !readOnly);
  const union = members.filter(({api}) => shape.union?.includes(api)).map(({name}) => name);
  const fields = members.map((member): Field => {
    const common = {
      name: member.name,
      api: member.api,
      required: Boolean(member.required),
      unordered: (isNested(member) ? member.nesting : member.kind) === 'set',
      excludes: union.includes(member.name) ? union.filter((name) => name !== member.name) : [],
      default: member.default,
      computed: Boolean(member.computed),
    };
    if (isNested(member)) {
      const holds = member.nesting === 'single' ? 'object' : 'blocks';
      const most = member.kind === 'block' ? 1 : (member.max ?? Infinity);
      return {
        ...common,
        holds,
        most,
        key: member.key,
        emptyIsAbsent: member.emptyIsAbsent,
        fields: () => fieldsOf(member.shape),
        accepts: () => false,
      };
    }
    const {type, choices, rule} = member.scalar;
    return {
      ...common,
      holds: member.kind === 'set' ? 'list' : member.kind,
      most: 0,
      fields: () => [],
      type,
      choices,
      accepts: (value) => !rules.unmet(rule, value),
      absentMeans: member.equalsUnset ?? (type === 'bool' && !member.sendsZero ? false : undefined),
    };
  });
  walked.set(shape, fields);
  return fields;
}

/** Only what can be configured and is set, as a person writes it. */
function sparse(fields: Field[], state: JsonObject): JsonObject {
  const values: JsonObject = {};
  for (const field of fields) {
    const value = state[field.name];
    if (value == null || value === '' || (Array.isArray(value) && !value.length)) continue;
    const inner = (item: Json) => (field.most && isObject(item) ? sparse(field.fields(), item) : item);
    values[field.name] = Array.isArray(value) ? value.map(inner) : inner(value);
  }
  return values;
}

export async function declarationOf(name: string) {
  const entry = kinds[name];
  if (!entry) throw new Error(`No kind is named "${name}".`);
  const kind: Kind = (await entry.load()).default;
  const fields = fieldsOf(kind.shape);
  const block = terraformBlock(kind.shape, '');
  const plain = (json: JsonObject) => JSON.parse(JSON.stringify(json)) as JsonObject;
  return {
    api: kind.api,
    fields,
    existing: 'existing' in kind,
    /** Gives each value the type that its field has. */
    normalized: (values: JsonObject) => sparse(fields, objectOf(blockFromJson(values, block) as Json)),
    written: (values: JsonObject) => plain(kind.expand(blockFromJson(values, block))),
    sends: (planned: State) => plain(kind.expand(kind.legacyLayout?.toCanonical(planned) ?? planned)),
    valuesOf: (object: JsonObject) => sparse(fields, objectOf(kind.flatten(object) as Json)),
  };
}
