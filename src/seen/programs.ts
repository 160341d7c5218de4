import type { Range } from "./types.ts";

/** Picks lines from so many, numbered from 1. */
export type Selection = (length: number) => Range[];

/** What a program that prints the lines of its operands, or of its input, does with them. */
export interface Reading {
  operands: string[];
  /** Absent when the arguments do not tell which lines it prints. */
  select?: Selection;
  /** It prints lines whole and unchanged. */
  verbatim: boolean;
  /** It prints in file order, and never passes over a line only to print an equal one. */
  orderly: boolean;
  /** With no operand it searches the current folder. */
  recursive?: boolean;
  /** It picks lines by their text alone, so neighbours in its output need not be neighbours in the file. */
  sieve?: boolean;
}

/** Programs that print no file's text. */
export const SILENT =
  /^(?:ls|wc|echo|printf|pwd|true|false|:|test|\[\[?|stat|file|du|tree|mkdir|touch|rm|set|export|sleep|which|basename|dirname|(?:md5|sha\d+)sum|done|fi|\})$/;

const all: Selection = (length) => [[1, length]];

/** Undefined for a program that could print anything. */
export function readingOf(program: string, args: string[]): Reading | undefined {
  const operands = (valued?: RegExp) => args.filter((arg, at) => !/^-/.test(arg) && !valued?.test(args[at - 1] ?? ""));
  switch (program) {
    case "cat":
    case "nl": {
      const verbatim =
        program === "nl" ? !args.some((arg) => /^-s/.test(arg)) : args.every((arg) => !/^-\w*[AvetET]/.test(arg));
      return { operands: operands(program === "nl" ? /^-[bnswvi]$/ : undefined), select: all, verbatim, orderly: true };
    }
    case "head":
    case "tail": {
      const select = endSelection(program, args.join(" "));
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
          ? awkSelection(script)
          : args.includes("-n")
            ? sedSelection(scripts.join(";") || script)
            : undefined;
      const rest = files.filter((file) => !scripts.includes(file));
      // Both number their lines across all operands.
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
        sieve: !has(/^-[a-zA-Z]*[ABCo\d]|context|^--only/),
        recursive: program === "rg" || has(/^-[a-zA-Z]*[rR]|^--recursive/),
      };
    }
    case "cut":
    case "expand":
      return { operands: operands(/^-[cbdft]$/), select: all, verbatim: false, orderly: true };
    case "tac":
    case "sort":
    case "uniq":
      return { operands: operands(/^-[kt]$/), verbatim: false, orderly: false };
    default:
      return undefined;
  }
}

function endSelection(program: string, args: string): Selection | undefined {
  if (/(?:^| )(?:-[qv]*c|--bytes)/.test(args)) return undefined;
  const [, sign, digits = "10"] = /(?:^| )(?:-[qv]*n ?|--lines[= ]|-)([+-]?)(\d+)/.exec(args) ?? [];
  const count = Number(digits);
  if (program === "head") return (length) => [[1, sign === "-" ? length - count : count]];
  return (length) => [[sign === "+" ? count : Math.max(1, length - count + 1), length]];
}

function sedSelection(script: string): Selection | undefined {
  const commands = script.split(";").filter((part) => !/^ *(?:\d*q *)?$/.test(part));
  const parts = commands.map((part) => /^(\d+)(?:,(\+?)(\d+|\$))? *p$/.exec(part.trim()));
  if (parts.includes(null)) return undefined;
  return (length) =>
    parts.map((part): Range => {
      const [, first, plus, last = first] = part ?? [];
      return [Number(first), last === "$" ? length : Number(last) + (plus ? Number(first) : 0)];
    });
}

function awkSelection(script: string): Selection | undefined {
  const condition = script.split("{")[0]?.replaceAll(" ", "").replaceAll("FNR", "NR") ?? "";
  const [, first, last = first] = /^NR==(\d+)(?:,NR==(\d+))?$/.exec(condition) ?? [];
  if (first) return () => [[Number(first), Number(last)]];
  const [whole, from, low, to, high] = /^(?:NR(>=?)(\d+))?(?:&&)?(?:NR(<=?)(\d+))?$/.exec(condition) ?? [];
  if (!whole) return undefined;
  return (length) => [[Number(low ?? 1) + (from === ">" ? 1 : 0), Number(high ?? length) - (to === "<" ? 1 : 0)]];
}
