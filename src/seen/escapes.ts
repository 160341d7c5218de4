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

/** Git quotes a path that is not ASCII, and writes its bytes in octal. */
export function undoGitQuoting(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(/"([^"]*\\[0-3][0-7]{2}[^"]*)"/g, (_, path: string) =>
    path.replace(/(?:\\[0-3][0-7]{2})+/g, (run) => {
      const codes = run.slice(1).split("\\");
      return Buffer.from(codes.map((code) => Number.parseInt(code, 8))).toString();
    }),
  );
}
