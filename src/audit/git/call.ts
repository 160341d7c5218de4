/** A run of git, without the options that stand before its subcommand. */
export interface GitCall {
  /** Such as "commit". */
  verb: string;
  args: string[];
}

const LAUNCHERS = /^(?:env|sudo|command|exec|time|timeout|gtimeout|nice|nohup|stdbuf|xargs|rtk|retry|direnv|mise|nix)$/;
const OPTIONS_WITH_VALUE = /^(?:-[Cc]|--(?:git-dir|work-tree|namespace|config-env))$/;

/** Launchers such as `env` and `timeout` are seen through. Undefined for any other program. */
export function readGitCall(words: string[]): GitCall | undefined {
  const isGit = (word: string): boolean => /^(?:git|hub|yadm)$/.test(nameProgram(word));
  const start = words.findIndex(isGit);
  if (start < 0 || (start > 0 && !LAUNCHERS.test(nameProgram(words[0])))) return undefined;
  let at = start + 1;
  while (words[at]?.startsWith("-")) at += OPTIONS_WITH_VALUE.test(words[at] ?? "") ? 2 : 1;
  return { verb: words[at] ?? "", args: words.slice(at + 1) };
}

/** A program's name without its folder or `.exe`. */
export function nameProgram(word = ""): string {
  return word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).replace(/\.exe$/i, "");
}

/** The arguments that are neither options nor the values of the options that `takesValue` matches. */
export function listOperands(args: string[], takesValue?: RegExp): string[] {
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (arg === "--") return [...operands, ...args.slice(at + 1)];
    if (!arg.startsWith("-")) operands.push(arg);
    else if (takesValue?.test(arg)) at++;
  }
  return operands;
}
