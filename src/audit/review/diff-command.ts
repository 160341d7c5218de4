import { listPipelines, type Stage } from "../../seen/shell.ts";

/** What a command line asks git about a change. */
export interface DiffCommand {
  /** Its revisions, in a form that is equal for commands about the same change. Absent if it asks about several. */
  key?: string;
  kind: "pull-request" | "branch" | "commit" | "uncommitted";
  /** At least one of its diffs is not limited to some paths. */
  coversChange: boolean;
  hasNames: boolean;
  /** Its output goes through another program, which may drop files from it. */
  isFiltered: boolean;
  /** It may print changed lines in another form than a patch's, as without their signs or behind numbers. */
  isReformatted: boolean;
  /** The words of its other programs, which may show files in other ways. */
  others: string[];
}

const PRINTS_DIFF = /\bgit\b[^\n|;&]{0,300}\b(?:diff|show)\b|\bgh pr (?:diff\b|view\b[^\n|;&]{0,300}\bfiles\b)/;
const PRINTS_NO_NAMES = /^(?:cd|git|gh|echo|printf|pwd|head|tail|sort|wc|cat|grep)$/;
const REFORMATS = /word-diff|color-words|difft|\bdelta\b|\| *(?:cut|awk|tr|sed (?!-n))/;
/** These pass on a stretch of their input as it is. */
const KEEPS_FORM = /^(?:head|tail|cat|sed|tee|less|more|wc)$/;
const ONLY_LISTS = /^--(?:stat|numstat|shortstat|name-|json)/;
const PRINTS_NAMES = /--name-only|\.files\[\] ?\|? ?\.path["']?(?: *[|;&]|\s*$)/;
const MAX_COMMAND = 5000;

/** Nothing if the line prints no diff. `isPath` tells a path from a revision. */
export function readDiffCommand(line: string, isPath: (word: string) => boolean): DiffCommand | undefined {
  if (line.length > MAX_COMMAND || !PRINTS_DIFF.test(line)) return undefined;
  const pipelines = listPipelines(line).filter((step) => Array.isArray(step));
  const read = pipelines.map((stages) => ({ stages, diff: readDiffWords(stages[0]?.words ?? [], isPath) }));
  const diffs = read.flatMap(({ stages, diff }) => (diff ? { ...diff, isFiltered: stages.length > 1 } : []));
  const [first] = diffs;
  if (!first) return undefined;
  const others = read.flatMap(({ stages, diff }) => (diff ? [] : stages));
  const listsOthers = others.some(
    ({ words }) => words.includes("log") && words.some((word) => /^--(?:stat|name)|^-p$/.test(word)),
  );
  const isOneChange = diffs.every(({ key }) => key === first.key) && !listsOthers;
  const whole = diffs.filter(({ isLimited }) => !isLimited);
  return {
    key: isOneChange ? first.key : undefined,
    kind: first.kind,
    coversChange: whole.length > 0,
    hasNames: PRINTS_NAMES.test(line) && others.every(({ words }) => PRINTS_NO_NAMES.test(words[0] ?? "")),
    isFiltered: whole.every(({ isFiltered }) => isFiltered),
    isReformatted: REFORMATS.test(line) || read.some(({ stages, diff }) => diff && rewritesPatch(stages)),
    others: others.flatMap(({ words }) => words),
  };
}

function rewritesPatch([source, ...filters]: Stage[]): boolean {
  const isPatch = !source?.words.some((word) => ONLY_LISTS.test(word));
  return isPatch && filters.some(({ words }) => !KEEPS_FORM.test(words[0] ?? ""));
}

function readDiffWords(words: string[], isPath: (word: string) => boolean) {
  const start = words.slice(0, 3).join(" ");
  const listsFiles = start === "gh pr view" && words.some((word) => /(?:^|[,=])files(?:,|$)/.test(word));
  if (start === "gh pr diff" || listsFiles) {
    const number = words.slice(3).find((word) => /\d/.test(word)) ?? "";
    const isLimited = words.some((word) => /\bselect\(|\.files\[[^\]]/.test(word));
    return { key: `pr ${number}`, kind: "pull-request" as const, isLimited };
  }
  const at = words.findIndex((word) => word === "diff" || word === "show");
  if (words[0] !== "git" || at < 0 || words.includes("stash")) return undefined;
  const args = words.slice(at + 1);
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const operands = args.slice(0, end).filter((word) => !word.startsWith("-"));
  if (operands.some((word) => /^[^:]+:/.test(word)) || args.includes("--check") || args.includes("--no-index")) {
    return undefined;
  }
  const revisions = operands.filter((word) => !isPath(word));
  const paths = [...operands.filter(isPath), ...args.slice(end + 1)];
  const isLimited = paths.some((path) => !/^(?:\.$|:[!^]|:\(exclude)/.test(path)) || /--diff-filter/.test(args.join());
  const range = revisions.join("..").replace(/\b([\da-f]{7})[\da-f]+/g, "$1");
  const commit =
    words[at] === "show" ? range || "HEAD" : /^(.+)(?:\^|~1?)\.\.\1$|^(.+)\^!$/.exec(range)?.slice(1).find(Boolean);
  if (commit) return { key: `commit ${commit}`, kind: "commit" as const, isLimited };
  if (range === "" || range === "HEAD") return { key: "", kind: "uncommitted" as const, isLimited };
  return { key: range.replace(/(?<=\.\.)HEAD$/, ""), kind: "branch" as const, isLimited };
}
