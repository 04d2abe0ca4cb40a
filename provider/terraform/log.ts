const levels = ['trace', 'debug', 'info', 'warn', 'error', 'off'];

type Level = 'debug' | 'info' | 'warn' | 'error';

/** Whether Terraform's log takes lines of this level. */
export function logs(level: Level): boolean {
  const wanted = process.env.TF_LOG_PROVIDER || process.env.TF_LOG;
  return !!wanted && levels.indexOf(level) >= levels.indexOf(wanted.toLowerCase());
}

/** Writes a line to Terraform's log, in the JSON form from which Terraform takes the level. */
export function log(level: Level, message: string): void {
  if (!logs(level)) return;
  process.stderr.write(`${JSON.stringify({'@level': level, '@message': message})}\n`);
}
