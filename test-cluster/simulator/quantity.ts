const decimal = {n: 1e-9, u: 1e-6, m: 1e-3, '': 1, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18};
const binary = {Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40, Pi: 2 ** 50, Ei: 2 ** 60};
const factors: Record<string, number> = {...decimal, ...binary};

/** The value of a Kubernetes quantity, in cores or bytes. */
export function parseQuantity(quantity: string): number {
  const [, number, suffix = ''] = /^([+-]?[\d.]+(?:[eE][+-]?\d+)?)([a-zA-Z]{0,2})$/.exec(quantity) ?? [];
  const value = Number(number) * (factors[suffix] ?? NaN);
  if (Number.isNaN(value)) throw new Error(`"${quantity}" is not a quantity.`);
  return value;
}
