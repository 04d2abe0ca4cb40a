/**
 * A path into an object by API names, map keys and item keys, such as `spec.containers[app].image`. It is how the
 * resource's memory refers to a field. Most trails are never looked at, so the text is built on demand.
 */
export class Trail {
  static readonly root = new Trail(undefined, () => '');
  private text?: string;

  private constructor(
    private readonly parent: Trail | undefined,
    private readonly step: () => string,
  ) {}

  field(api: string): Trail {
    return new Trail(this, () => (this.parent ? `.${api}` : api));
  }

  entry(key: string | (() => string | undefined)): Trail {
    return new Trail(this, () => `[${typeof key === 'string' ? key : key()}]`);
  }

  toString(): string {
    return (this.text ??= `${this.parent ?? ''}${this.step()}`);
  }
}

export const isAtOrBelow = (path: string, ancestor: string): boolean =>
  path.startsWith(ancestor) && (path.length === ancestor.length || '.['.includes(path.charAt(ancestor.length)));
