/** Controllers move these between the plan and the end of an apply, whether or not it writes. */
const UNPLANNED = /^\.(metadata(\[0\])?\.(resource_version|generation)|status)\b/;
/** Terraform cannot plan a block that the configuration lacks, so the server's own appear only at apply. */
const SERVER_FILLED = /block count changed from 0 to/;

/**
 * Where an apply returned other than it planned. For a provider of the legacy type system Terraform only logs that, so
 * the log is the one place to catch it.
 */
export function inconsistencies(log: string): string[] {
  const reports = log.matchAll(
    /produced an unexpected new value for (\S+), but we are tolerating it.*\n.*\n((?: +- .*\n)+)/g,
  );
  return [...reports].flatMap(([, address, lines = '']) =>
    lines
      .split('\n')
      .map((line) => line.replace(/^ +- /, ''))
      .filter((line) => line && !UNPLANNED.test(line) && !SERVER_FILLED.test(line))
      .map((line) => `${address}${line}`),
  );
}
