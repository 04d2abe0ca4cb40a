const levels = ['trace', 'debug', 'info', 'warn', 'error', 'off'];

/** Writes a line to Terraform's log, in the JSON form from which Terraform takes the level. */
export function log(level: 'debug' | 'info' | 'warn' | 'error', message: string): void {
  const wanted = process.env.TF_LOG_PROVIDER || process.env.TF_LOG;
  if (!wanted || levels.indexOf(level) < levels.indexOf(wanted.toLowerCase())) return;
  process.stderr.write(`${JSON.stringify({'@level': level, '@message': message})}\n`);
}
