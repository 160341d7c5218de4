/** The x below which a Beta(a, b) variable falls with probability `p`. */
export function betaQuantile(p: number, a: number, b: number): number {
  let low = 0;
  let high = 1;
  // Bisection, because Newton's method diverges at the tiny shapes that two or three clusters give.
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (betaCdf(middle, a, b) < p) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** The quantile of Student's t distribution. */
export function tQuantile(p: number, degrees: number): number {
  const share = betaQuantile(Math.abs(2 * p - 1), 0.5, degrees / 2);
  return Math.sign(p - 0.5) * Math.sqrt((degrees * share) / (1 - share));
}

export function normalQuantile(p: number): number {
  return tQuantile(p, 1e6);
}

/** The regularised incomplete beta function. */
function betaCdf(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x >= 1) return 1;
  const front = Math.exp(logGamma(a + b) - logGamma(a) - logGamma(b) + a * Math.log(x) + b * Math.log1p(-x));
  // The fraction converges quickly only below the mean, so the other side goes by symmetry.
  return x < (a + 1) / (a + b + 2)
    ? front / (a * continuedFraction(x, a, b))
    : 1 - front / (b * continuedFraction(1 - x, b, a));
}

/** The continued fraction of DLMF 8.17.22, by Lentz's method. */
function continuedFraction(x: number, a: number, b: number): number {
  let value = 1;
  let upper = 1;
  let lower = 0;
  for (let index = 1; index < 100_000; index++) {
    const m = Math.floor(index / 2);
    const term = (x * (index % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m))) / ((a + index - 1) * (a + index));
    upper = 1 + term / upper || 1e-300;
    lower = 1 / (1 + term * lower || 1e-300);
    value *= upper * lower;
    if (Math.abs(upper * lower - 1) < 1e-15) break;
  }
  return value;
}

/** Stirling's series, moved up to where four terms give twelve digits. */
function logGamma(x: number): number {
  if (x < 12) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}
