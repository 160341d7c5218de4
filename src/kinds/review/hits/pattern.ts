/** One pattern that matches any of these. They are written for text that is already in lower case. */
export function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"));
}
