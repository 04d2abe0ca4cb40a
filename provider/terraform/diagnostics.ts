import type {WireDiagnostics, WirePath} from './messages.ts';
import type {Path} from './value.ts';

export interface Diagnostic {
  severity: 'error' | 'warning';
  summary: string;
  detail: string;
  path?: Path;
}

/** One summary for all of them, so that Terraform folds them into one block. */
export const DEPRECATED = 'Something that is used here is deprecated';

export const deprecation = (name: string, advice: string) => [DEPRECATED, `${name} is deprecated: ${advice}`] as const;

/** An error whose words are meant for the user. */
export class Problem extends Error {
  constructor(
    readonly summary: string,
    readonly detail: string,
    readonly path?: Path,
  ) {
    super(`${summary}: ${detail}`);
  }
}

export class Diagnostics {
  readonly all: Diagnostic[] = [];

  /** `onAdd` is told of each new one. */
  constructor(private readonly onAdd?: (diagnostic: Diagnostic) => void) {}

  error(summary: string, detail: string, path?: Path): void {
    this.add({severity: 'error', summary, detail, path});
  }

  warn(summary: string, detail: string, path?: Path): void {
    this.add({severity: 'warning', summary, detail, path});
  }

  add(diagnostic: Diagnostic): void {
    const text = JSON.stringify(diagnostic);
    if (this.all.some((other) => JSON.stringify(other) === text)) return;
    this.all.push(diagnostic);
    this.onAdd?.(diagnostic);
  }

  /** Reports anything thrown. Several problems may be thrown at once as an AggregateError. */
  caught(error: unknown): void {
    if (error instanceof AggregateError) error.errors.forEach((inner) => this.caught(inner));
    else if (error instanceof Problem) this.error(error.summary, error.detail, error.path);
    else this.error('Unexpected error in the provider', error instanceof Error ? (error.stack ?? '') : String(error));
  }

  get failed(): boolean {
    return this.all.some(({severity}) => severity === 'error');
  }

  toWire(): WireDiagnostics {
    return this.all.map(({severity, summary, detail, path}) => ({
      severity: severity === 'error' ? 1 : 2,
      summary,
      detail,
      path: path?.length ? wirePath(path) : undefined,
    }));
  }
}

export const wirePath = (path: Path): WirePath => ({
  steps: path.map((step) =>
    typeof step === 'string' ? {name: step} : typeof step === 'number' ? {index: step} : step,
  ),
});

/** Changes a thrown problem, or each of several. Any other error stays as it is. */
export function mapProblems(error: unknown, change: (problem: Problem) => Problem): unknown {
  if (error instanceof AggregateError) return new AggregateError(error.errors.map((it) => mapProblems(it, change)));
  return error instanceof Problem ? change(error) : error;
}
