/** Undoes `cat -A`. */
export function undoCatEscapes(line: string): string {
  const plain = line.replace(/(?:\^M)?\$?$/, "").replace(/(?:M-(?:\^[@-_?]|[ -~]))+/g, (run) => {
    const codes = [...run.matchAll(/M-(?:\^([@-_?])|(.))/g)];
    return Buffer.from(
      codes.map(([, control, char]) => 128 + (control ? control.charCodeAt(0) ^ 64 : (char ?? "").charCodeAt(0))),
    ).toString();
  });
  return plain.replaceAll("^I", "\t");
}
