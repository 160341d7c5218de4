import { posix } from "node:path";

/** Programs that take an unknown option as text. */
const TAKES_TEXT = /^(?:echo|printf|true|false|test|\[|expr)$/;
const WRAPPER = /^(?:sudo|env|nice|nohup|exec|command|time|timeout|\w+=.*|\d+)$/;

/** For common programs, the letters of the short options that take a value. The rest take none. */
const VALUE_LETTERS: Record<string, string> = {
  cat: "",
  chmod: "",
  chown: "",
  cp: "St",
  curl: "AbcCdDeEFHKmoPQrtTuUwxXyYz",
  cut: "bcdf",
  diff: "CDFILSUWxX",
  du: "BdtX",
  file: "efFmP",
  git: "bBcCeFGLmnoStuUxX",
  grep: "ABCdDefm",
  gzip: "S",
  head: "cn",
  ls: "ITw",
  md5sum: "",
  mkdir: "m",
  mv: "St",
  ping: "cFiIlmMpQsStTwW",
  rm: "",
  rsync: "BefMT",
  scp: "cDFiJloPSX",
  sed: "efl",
  sha256sum: "",
  sort: "koStT",
  ssh: "bBcDeEFiIJlLmoOpPQRSwW",
  stat: "c",
  tail: "cns",
  tar: "bCfFgHIKLNTVX",
  touch: "drt",
  unzip: "dPx",
  wc: "",
  wget: "aABDeiIloOPQRtTUwX",
  zip: "bintxOPZ",
};
/** Git's letters differ by subcommand: `-F` names a file for `commit`, and is a plain flag for `grep`. */
const GIT_LETTERS: Record<string, string> = {
  add: "",
  blame: "LS",
  branch: "u",
  checkout: "bB",
  clone: "bcjou",
  fetch: "jo",
  grep: "ABCefm",
  log: "GLnS",
  "ls-remote": "o",
  pull: "josX",
  push: "o",
  rm: "",
  tag: "Fmu",
};
const LONG_FLAG =
  /^--(?:no-.+|all|bare|cached|force|hard|oneline|name-only|name-status|porcelain|quiet|recursive|short|silent|stat|verbose|verify|heads|tags|count|lines|ignore-case|line-number|fixed-strings|fail|location)$/;
const LONG_VALUE =
  /^--(?:author|branch|data(?:-.+)?|exclude|file|format|grep|header|include|input|message|name|output|regexp|title|url|user)$/;

/** How a program reads the argument at `index`, which starts with a dash. */
export function classifyArgument(argv: string[], index: number): "option" | "data" | "unknown" {
  const first = argv.findIndex((word) => !WRAPPER.test(word));
  const program = posix.basename(argv[first] ?? "");
  const before = argv.slice(first + 1, index);
  if (TAKES_TEXT.test(program) || before.includes("--") || before.includes("--end-of-options")) return "data";
  // What follows an interpreter's script is for the script to read.
  if (/^(?:(?:ba|da|z)?sh|python[\d.]*|node)$/.test(program) && before.some((word) => !word.startsWith("-"))) {
    return "unknown";
  }
  const previous = before.at(-1) ?? "";
  if (program === "tar" && before.length === 1 && /^[a-z]*f/i.test(previous)) return "data";
  if (program === "find" && /^-i?(?:name|path|regex|type|user|newer)$/.test(previous)) return "data";
  if (!/^-./.test(previous) || previous.includes("=") || /^-[a-zA-Z]?\d+$/.test(previous)) return "option";
  if (previous.startsWith("--")) {
    return LONG_FLAG.test(previous) ? "option" : LONG_VALUE.test(previous) ? "data" : "unknown";
  }
  if (!Object.hasOwn(VALUE_LETTERS, program)) return "unknown";
  const subcommand = before.find((word, at) => !word.startsWith("-") && !/^-[cC]$/.test(before[at - 1] ?? "")) ?? "";
  const isKnown = program === "git" && Object.hasOwn(GIT_LETTERS, subcommand);
  const letters = isKnown ? GIT_LETTERS[subcommand] : VALUE_LETTERS[program];
  const valueLetterAt = [...previous].findIndex((letter) => letters?.includes(letter));
  return valueLetterAt === previous.length - 1 ? "data" : "option";
}
