import path from 'node:path';

export interface CommandOutcome {
  /** The time spent in `sleep`; infinite for a command that evidently never ends. */
  seconds: number;
  /** Set only when the command evidently ends. */
  exitCode?: number;
}

const shells = /^(sh|bash|ash|dash|zsh)$/;
const briefPrograms =
  /^(true|:|echo|printf|date|env|printenv|ls|pwd|id|hostname|cat|cp|mv|rm|touch|mkdir|chmod|chown|cd|set|export)$/;
const controlFlow = /^(if|for|while|until|case)$/;
const endless = /^(while (true|:)$|tail .*-[fF]\b|sleep inf)/;
const secondsPer: Record<string, number> = {'': 1, s: 1, m: 60, h: 3600, d: 86_400};

/** The statements of a command line, each with the separator that follows it. */
function statementsOf(argv: readonly string[]): {text: string; separator?: string}[] {
  const flag = argv.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  if (!shells.test(path.posix.basename(argv[0] ?? '')) || flag < 0) return [{text: argv.join(' ')}];
  const script = argv.slice(flag + 1).find((word) => word !== '--') ?? '';
  const unquoted = script.replace(/"(?:\\.|[^"\\])*"|'[^']*'/gs, 'text').replace(/(^|\s)#.*/g, '');
  return [...unquoted.matchAll(/(.*?)(;|&&|\n|$)/g)].map(([, text = '', separator]) => ({text, separator}));
}

/** What can be told about a command by reading it. Nothing is run. */
export function readCommand(argv: readonly string[]): CommandOutcome {
  const statements = statementsOf(argv).filter(({text}) => text.trim());
  let seconds = 0;
  let understood = statements.length > 0;
  let stopsOnError = argv.some((word) => /^-(ec|ce|e)$/.test(word));
  for (const [index, {text, separator}] of statements.entries()) {
    const [first = '', ...args] = text
      .trim()
      .replace(/^exec\s+/, '')
      .split(/\s+/);
    const program = path.posix.basename(first);
    const [operand = ''] = args;
    if (endless.test([program, ...args].join(' '))) return {seconds: Infinity};
    if (controlFlow.test(program)) return {seconds};
    if (program === 'exit') return {seconds, exitCode: Number(operand) % 256 || 0};
    if (program === 'set' && /^-\w*e/.test(operand)) stopsOnError = true;

    if (program === 'false') {
      const decides = stopsOnError || separator === '&&' || index === statements.length - 1;
      if (decides && !args.includes('||')) return {seconds, exitCode: 1};
    } else if (program === 'sleep') {
      const [, amount, unit = ''] = /^(\d*\.?\d+)([smhd]?)$/.exec(operand) ?? [];
      if (amount) seconds += Number(amount) * (secondsPer[unit] ?? 1);
      else understood = false;
    } else if (!briefPrograms.test(program)) understood = false;
  }
  return understood ? {seconds, exitCode: 0} : {seconds};
}
