// The plan's arguments, from the command line and from the environment.
const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:\\.|[^"\\])*")+/gs;
const QUOTED = /\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"/gs;

/** As a shell splits them, which is how both CLIs read TF_CLI_ARGS. */
const wordsOf = (text = ''): string[] =>
  (text.match(WORD) ?? []).map((word) =>
    word.replace(QUOTED, (_, escaped?: string, single?: string, double: string = '') => {
      return escaped ?? single ?? double.replace(/\\(.)/gs, '$1');
    }),
  );

/** In the order in which the CLI reads them. */
export const allPlanArguments = (given: readonly string[], env: NodeJS.ProcessEnv): string[] => [
  ...wordsOf(env.TF_CLI_ARGS_plan),
  ...wordsOf(env.TF_CLI_ARGS),
  ...given,
];

export function checkPlanArguments(planArguments: readonly string[]): void {
  for (const argument of planArguments) {
    const option = /^--?(out|generate-config-out)(=|$)/.exec(argument)?.[1];
    if (option) throw new Error(`"bowline try" writes no file. Leave -${option} out of the plan's arguments.`);
    if (/^--?(help|h|version)$/.test(argument)) throw new Error(`${argument} runs no plan. Give it to the CLI itself.`);
    if (/^--?refresh-only(=true)?$/.test(argument))
      throw new Error('A refresh-only plan cannot tell what switching would change. Leave -refresh-only out.');
  }
}

export const variablesIn = (planArguments: readonly string[]): string[] =>
  planArguments.flatMap((argument, i) => {
    if (/^--?var(-file)?$/.test(argument)) return `${argument}=${planArguments[i + 1] ?? ''}`;
    return /^--?var(-file)?=/.test(argument) ? argument : [];
  });

/** For commands other than the plan, which would refuse its arguments. */
export const withoutArguments = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('TF_CLI_ARGS')));
