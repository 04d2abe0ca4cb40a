/** Undoes steps in reverse order, once, however often it is asked to. */
export class Teardown {
  readonly #steps: (() => unknown)[] = [];
  #done?: Promise<void>;

  add(step: () => unknown): void {
    this.#steps.unshift(step);
  }

  run(): Promise<void> {
    return (this.#done ??= this.#runAll());
  }

  async #runAll(): Promise<void> {
    const errors: unknown[] = [];
    for (const step of this.#steps) {
      try {
        await step();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw new AggregateError(errors, 'The cluster did not stop cleanly.');
  }
}
