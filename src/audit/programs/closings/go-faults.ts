import { type ClosingReader, type Found, MAX_LINES } from "./reader.ts";

/** The compiler names the package before its faults. Older versions of `go vet` name it again, in brackets. */
const HEADING = /^# (\[)?[\w./-]+\]?(?: \[\S+\])?$/;
const FAULT = /^(vet: )?\S+?(_test)?\.go:\d+:\d+: \S/;
/** For output from which `tail` or `grep` took the heading. */
const COMPILER =
  /: (?:undefined: |cannot use |syntax error|expected |declared and not used|too many |not enough |unknown field |assignment mismatch|missing return)| (?:and not used|redeclared in this block)$| undefined \(/;
const CYCLE = /^imports \S.*: import cycle not allowed$/;
/** golangci-lint ends each fault with its linter's name. */
const LINTER = / \([a-z][a-z\d_]{2,}\)$/;

/** The compiler and `go vet` print only faults, and nothing when all is well. */
export const goFaults: ClosingReader = {
  hint: /\.go:\d+:\d+: |import cycle not/,
  read(lines) {
    const found = new Map<string, Found>();
    const isLinted = lines.some((line) => /^\d+ issues:$/.test(line));
    let heading: RegExpExecArray | null = null;
    lines.forEach((line, at) => {
      if (line.startsWith("# ")) heading = HEADING.exec(line);
      const fault = LINTER.test(line) ? null : FAULT.exec(line);
      if (!fault && !CYCLE.test(line)) return;
      const isCompiler = !fault || fault[1] !== undefined || (heading !== null && !heading[1]) || COMPILER.test(line);
      // A test that does not compile leaves `go build` working.
      if (isCompiler ? fault?.[2] : isLinted) return;
      const [tool, purpose] = isCompiler ? (["go build", "build"] as const) : (["go vet", "lint"] as const);
      const closing = found.get(tool) ?? { tool, purpose, passed: false, lines: [], isPartial: true, at };
      if (closing.lines.length < MAX_LINES) closing.lines.push(line);
      found.set(tool, closing);
    });
    return [...found.values()];
  },
};
