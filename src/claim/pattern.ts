/** Joins alternatives, one on each line, into a regular expression's group. Backslashes are kept as typed. */
export function either(text: TemplateStringsArray, ...parts: string[]): string {
  const lines = String.raw(text, ...parts).trim();
  return `(?:${lines.split(/\n\s*/).join("|")})`;
}

/** A pattern with one alternative on each line. */
export function pattern(text: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(either(text, ...parts));
}
