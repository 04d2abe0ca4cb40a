// The arguments and attributes of any resource that plans a set of objects, and reading them.
import type {BundleOptions} from '../../provider/engine/bundle/options.ts';
import {parsePath} from '../../provider/objects/path.ts';
import {blocks, bool, list, string, textOf} from '../../provider/schema/combinators.ts';
import {matching, textThat, type Rule} from '../../provider/schema/rules.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import {itemsOf, textAt, textsOf} from '../../provider/schema/state.ts';
import type {Attribute} from '../../provider/terraform/schema.ts';
import {hasUnknown, type State, type Value} from '../../provider/terraform/value.ts';
import {fieldFactsFor} from '../kinds.ts';
import {waitFields, waitOptionsOf} from '../shared/wait.ts';

const IDENTITY = /^(apiVersion|kind|metadata(\.name|\.namespace)?)$/;

const path = textOf(
  textThat((text) => {
    const steps = parsePath(text);
    return steps !== undefined && !IDENTITY.test(steps.join('.'));
  }, "a path such as spec.template.spec.containers[web].image, and not the object's name, namespace or kind"),
);

const selection = {
  kind: string('The kind of the objects, such as "Deployment". Without it, any.'),
  name: string('Their name. Without it, any.'),
  namespace: string('Their namespace. Without it, any.'),
};

export const objectArguments = {
  sensitiveValues: list('Values to mask wherever they occur in an object, also in base64.').sensitive(),
  sensitiveFields: list(
    "Paths to mask in every object, as a Secret's values always are. `[*]` stands for every item of a list.",
    path,
  ),
  showValues: bool(
    'With true, plans also print free text that came from values or inline YAML. With false, they print only which paths change.',
  ),
  ignoreFields: blocks(
    'Fields to leave alone. A new object gets them from the input; after that they are neither drift nor written.',
    looseShape({
      ...selection,
      paths: list('The paths, as a plan prints them.', path).required(),
    }),
  ).named('ignore_fields'),
  waitFor: blocks(
    'What some objects are waited for, in place of their usual readiness, and even with `wait = false`. The last block that matches decides.',
    looseShape(
      {...selection, skip: bool('Does not wait for them at all.'), ...waitFields},
      {
        check(block, report) {
          const {rollout, conditions, fields} = waitOptionsOf({wait: block});
          const waits = rollout || conditions.length > 0 || Object.keys(fields).length > 0;
          if (!hasUnknown(block) && (waits === (block.skip === true) || conditions.some(({type}) => !type)))
            report.error('Invalid wait_for', 'Set either skip, or any of rollout, fields and a condition with a type.');
        },
      },
    ),
  ).named('wait_for'),
};

/** The arguments that decide what is masked. */
export const HIDING_ARGUMENTS = ['sensitive_values', 'sensitive_fields', 'show_values'];

/** A DNS subdomain, since it becomes part of the name of the inventory. */
export const setName = (longest: number): Rule =>
  matching(
    new RegExp(`^(?=.{1,${longest}}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`),
    `at most ${longest} lower-case letters, digits, "-" and ".", with a letter or digit at each end`,
  );

export const objectAttributes: Record<string, Attribute> = {
  objects: {
    type: ['map', ['map', 'string']],
    computed: true,
    sensitive: true,
    description:
      "For each object, its values by path, for a policy that reads the plan's JSON. It holds no Secret's value.",
  },
  changes: {
    type: 'string',
    computed: true,
    description: 'What the plan does to the objects, for people to read. Each command begins with it empty.',
  },
  data_deletions: {
    type: 'number',
    computed: true,
    description:
      'How many objects that may hold data the updates have replaced or pruned. It is known at plan, so input that is not cannot delete data unseen.',
  },
  tracking: {
    type: 'string',
    computed: true,
    sensitive: true,
    description: "The provider's notes on the objects. They hold no masked value, and their format may change.",
  },
};

/** Terraform upgrades state before every command, so `changes` is always printed as new, and is never drift. */
export const withoutChanges = (state: State): State => ({...state, changes: null});

const pathsIn = (value: Value | undefined) =>
  textsOf(value)
    .map(parsePath)
    .filter((it) => it !== undefined);

const selectionOf = (item: State) => ({
  kind: textAt(item, 'kind'),
  name: textAt(item, 'name'),
  namespace: textAt(item, 'namespace'),
});

/** The options that `objectArguments` give. */
export function objectOptionsOf(
  state: State,
): Pick<BundleOptions, 'hiding' | 'ignoredFields' | 'waitsFor' | 'fieldFactsOf'> {
  return {
    hiding: {
      values: textsOf(state.sensitive_values),
      paths: pathsIn(state.sensitive_fields),
      show: state.show_values === true ? 'all' : state.show_values === false ? 'paths' : 'public',
      incomplete: HIDING_ARGUMENTS.some((name) => hasUnknown(state[name])),
    },
    ignoredFields: itemsOf(state.ignore_fields).map((item) => ({
      ...selectionOf(item),
      paths: pathsIn(item.paths),
    })),
    waitsFor: itemsOf(state.wait_for).map((item) => ({
      ...selectionOf(item),
      ...waitOptionsOf({wait: item}),
      skip: item.skip === true,
    })),
    fieldFactsOf: fieldFactsFor,
  };
}
