export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The sum of what is known, rounded so that prices show no floating-point error. Null when nothing is known. */
export function sumKnown(values: (number | null | undefined)[]): number | null {
  const known = values.flatMap((value) => value ?? []);
  return known.length === 0 ? null : Math.round(sum(known) * 1e8) / 1e8;
}
