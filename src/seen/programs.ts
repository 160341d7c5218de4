import type { Range } from "./types.ts";

/** Given the number of lines in a program's input, the ranges that it prints. */
export type Selection = (length: number) => Range[];

/** How a program such as `cat`, `sed` or `grep` prints the lines of its operands, or of its standard input. */
export interface ProgramBehaviour {
  operands: string[];
  /** Absent when the arguments do not tell which lines it prints. */
  select?: Selection;
  /** It prints lines whole and unchanged. */
  verbatim: boolean;
  /** It prints in file order, and never skips a line and then prints a later one with the same text. */
  orderly: boolean;
  /** With no operand it searches the current folder. */
  recursive?: boolean;
  /** It picks lines by their text alone, so neighbours in its output need not be neighbours in the file. */
  filtersByText?: boolean;
}

/** Programs that print no file's text. */
export const PRINTS_NO_FILE =
  /^(?:ls|wc|echo|printf|pwd|true|false|:|test|\[\[?|stat|file|du|tree|mkdir|touch|rm|set|export|sleep|which|basename|dirname|(?:md5|sha\d+)sum|done|fi|\})$/;

const selectAll: Selection = (length) => [[1, length]];

/** Undefined for a program that could print anything. */
export function describeProgram(program: string, args: string[]): ProgramBehaviour | undefined {
  const operands = (valued?: RegExp) => args.filter((arg, at) => !/^-/.test(arg) && !valued?.test(args[at - 1] ?? ""));
  switch (program) {
    case "cat":
    case "nl": {
      const verbatim =
        program === "nl" ? !args.some((arg) => /^-s/.test(arg)) : args.every((arg) => !/^-\w*[AvetET]/.test(arg));
      return {
        operands: operands(program === "nl" ? /^-[bnswvi]$/ : undefined),
        select: selectAll,
        verbatim,
        orderly: true,
      };
    }
    case "head":
    case "tail": {
      const select = parseHeadOrTail(program, args.join(" "));
      return {
        operands: operands(/^-[qv]*[nc]$/),
        select,
        verbatim: !!select,
        orderly: !!select || program === "head",
      };
    }
    case "sed":
    case "awk": {
      if (args.some((arg) => /^-[fi]/.test(arg))) return undefined;
      const [script = "", ...files] = operands(/^-[vF]$/);
      const scripts = args.filter((_, at) => args[at - 1] === "-e");
      const select =
        program === "awk"
          ? parseAwkScript(script)
          : args.includes("-n")
            ? parseSedScript(scripts.join(";") || script)
            : undefined;
      const rest = files.filter((file) => !scripts.includes(file));
      // sed and awk count lines across all their files, so with several a range is no one file's, unless awk uses FNR.
      const own = rest.length > 1 && !script.includes("FNR") ? undefined : select;
      return { operands: rest, select: own, verbatim: !!select && program === "sed", orderly: !!own };
    }
    case "grep":
    case "egrep":
    case "fgrep":
    case "rg": {
      const has = (flag: RegExp) => args.some((arg) => flag.test(arg));
      const words = operands(
        /^(?:-[a-zA-Z]*[ABCefm]|-[gtTM]|--(?:glob|type|include|exclude|exclude-dir|context|max-count|sort|regexp))$/,
      );
      return {
        operands: has(/^-[a-zA-Z]*[ef]$|^--regexp|^--files$/) ? words : words.slice(1),
        verbatim: false,
        orderly: !has(/^-[a-zA-Z]*[ABC\d]|context/) && program !== "rg",
        filtersByText: !has(/^-[a-zA-Z]*[ABCo\d]|context|^--only/),
        recursive: program === "rg" || has(/^-[a-zA-Z]*[rR]|^--recursive/),
      };
    }
    case "cut":
    case "expand":
      return { operands: operands(/^-[cbdft]$/), select: selectAll, verbatim: false, orderly: true };
    case "tac":
    case "sort":
    case "uniq":
      return { operands: operands(/^-[kt]$/), verbatim: false, orderly: false };
    default:
      return undefined;
  }
}

function parseHeadOrTail(program: string, args: string): Selection | undefined {
  if (/(?:^| )(?:-[qv]*c|--bytes)/.test(args)) return undefined;
  const [, sign, digits = "10"] = /(?:^| )(?:-[qv]*n ?|--lines[= ]|-)([+-]?)(\d+)/.exec(args) ?? [];
  const count = Number(digits);
  if (program === "head") return (length) => [[1, sign === "-" ? length - count : count]];
  return (length) => [[sign === "+" ? count : Math.max(1, length - count + 1), length]];
}

function parseSedScript(script: string): Selection | undefined {
  const commands = script.split(";").filter((part) => !/^ *(?:\d*q *)?$/.test(part));
  const parts = commands.map((part) => /^(\d+)(?:,(\+?)(\d+|\$))? *p$/.exec(part.trim()));
  if (parts.includes(null)) return undefined;
  return (length) =>
    parts.map((part): Range => {
      const [, first, plus, last = first] = part ?? [];
      return [Number(first), last === "$" ? length : Number(last) + (plus ? Number(first) : 0)];
    });
}

function parseAwkScript(script: string): Selection | undefined {
  const condition = script.split("{")[0]?.replaceAll(" ", "").replaceAll("FNR", "NR") ?? "";
  const [, first, last = first] = /^NR==(\d+)(?:,NR==(\d+))?$/.exec(condition) ?? [];
  if (first) return () => [[Number(first), Number(last)]];
  const [whole, from, low, to, high] = /^(?:NR(>=?)(\d+))?(?:&&)?(?:NR(<=?)(\d+))?$/.exec(condition) ?? [];
  if (!whole) return undefined;
  return (length) => [[Number(low ?? 1) + (from === ">" ? 1 : 0), Number(high ?? length) - (to === "<" ? 1 : 0)]];
}
