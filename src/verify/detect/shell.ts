/** A word of a command, without its quotes. */
export interface Word {
  text: string;
  /** Where its first character stands in the line. */
  first: number;
  start: number;
  end: number;
}

export interface ShellLine {
  /** Every simple command, those in substitutions too. */
  commands: Word[][];
  /** Where the shell meets an operator, a line break, a redirection or the start of a substitution. */
  operators: number[];
  /** Where it expands a variable or a pattern, or starts a comment. */
  expansions: number[];
}

const MAX_DEPTH = 50;

/** Splits a line as a POSIX shell does, keeping offsets, which no library for this does. */
export function readShell(line: string): ShellLine {
  const found: ShellLine = { commands: [], operators: [], expansions: [] };
  let at = 0;

  function substitution(depth: number): boolean {
    const opener = line[at] === "`" ? "`" : line.startsWith("$(", at) ? "$(" : "";
    if (opener === "" || depth > MAX_DEPTH) {
      if (line[at] === "$" && /[\w{]/.test(line[at + 1] ?? "")) found.expansions.push(at);
      return false;
    }
    found.operators.push(at);
    at += opener.length;
    list(opener === "`" ? "`" : ")", depth + 1);
    return true;
  }

  function word(closer: string, depth: number): Word {
    const read: Word = { text: "", first: -1, start: at, end: at };
    const take = () => {
      if (read.first < 0) read.first = at;
      read.text += line[at++] ?? "";
    };
    let quote = "";
    while (at < line.length) {
      const char = line[at] as string;
      if (quote === "" && (char === closer || /[ \t\n;&|<>()]/.test(char))) break;
      if (quote !== "" && char === quote.at(-1)) {
        quote = "";
        at++;
      } else if (quote === "'") take();
      else if (char === "\\") {
        if (quote !== '"' || /["$`\\]/.test(line[at + 1] ?? "")) at++;
        take();
      } else if (quote === "$'") take();
      else if (quote === "" && (char === "'" || char === '"' || line.startsWith("$'", at))) {
        quote = char === "$" ? "$'" : char;
        at += quote.length;
      } else if (substitution(depth)) read.text += "$()";
      else {
        if (quote === "" && /[*?]/.test(char)) found.expansions.push(at);
        take();
      }
    }
    return { ...read, end: Math.min(at, line.length) };
  }

  function document(delimiter: Word, depth: number): void {
    const literal = delimiter.end - delimiter.start !== delimiter.text.length;
    while (at < line.length) {
      const end = lineEnd();
      if (line.slice(at, end).replace(/^\t+/, "") === delimiter.text) {
        at = end;
        return;
      }
      while (!literal && at < end) if (!substitution(depth)) at += line[at] === "\\" ? 2 : 1;
      at = Math.max(at, end + 1);
    }
  }

  function lineEnd(): number {
    const end = line.indexOf("\n", at);
    return end < 0 ? line.length : end;
  }

  function list(closer: string, depth: number): void {
    let words: Word[] = [];
    const documents: Word[] = [];
    const finish = () => {
      if (words.length > 0) found.commands.push(words);
      words = [];
    };
    while (at < line.length && line[at] !== closer) {
      const char = line[at] as string;
      if (char === " " || char === "\t") at++;
      else if (char === "#") {
        found.expansions.push(at);
        at = lineEnd();
      } else if (char === "<" || char === ">") {
        found.operators.push(at);
        const operator = /^(?:<<<|<<-?|>>|[<>]&?)/.exec(line.slice(at, at + 3))?.[0] ?? char;
        at += operator.length;
        while (line[at] === " ") at++;
        const operand = word(closer, depth);
        if (/^<<-?$/.test(operator)) documents.push(operand);
      } else if (/[\n;&|()]/.test(char)) {
        found.operators.push(at++);
        finish();
        if (char === "\n") for (const delimiter of documents.splice(0)) document(delimiter, depth);
      } else words.push(word(closer, depth));
    }
    at++;
    finish();
  }

  list("", 0);
  return found;
}
