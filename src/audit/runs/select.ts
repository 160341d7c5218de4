import type { WorkClaim } from "../../claim/work/types.ts";
import { listPrograms } from "../activity/programs.ts";
import { describeRole } from "../programs/index.ts";
import type { Purpose, Role } from "../programs/types.ts";
import { covers, describeScope, mayRepeat, splitWords } from "./scope.ts";
import type { Run } from "./types.ts";

/** The runs that bear on a claim, or on one thing that it names. */
export interface Selection {
  runs: Run[];
  /** `named` runs are those that the claim names. `guessed` runs are all there are, since none has the name. */
  fit: "named" | "all" | "guessed";
  /** The command that the claim names, if nothing like it ran. */
  missing?: string;
}

const FORMAT = /\b(?:fmt|gofmt|format\w*|prettier)\b|格式/i;
const LINT = /lint|\b(?:vet|clippy|ruff|biome|checks?)\b/i;
const TYPES = /type[- ]?check|\b(?:types?|tsc|mypy|pyright|typescript)\b|类型/i;
const BUILD = /\bbuil[dt]|构建/i;
const COMMON_WORDS = /^(?:tests?|suites?|the|all|new|existing|and|run|package|go|ts|js|py|src|cmd|internal)$/;

/** One selection for each thing that the claim names, or a single one if it names nothing that ran. */
export function selectRuns(claim: WorkClaim, purpose: Purpose, every: Run[]): Selection[] {
  const runs = keepAspect(claim, purpose, every);
  const selections = claim.names.flatMap((name): Selection[] => {
    const commands = readCommands(name).filter(({ role }) => role.purposes.includes(purpose) || role.tasks?.length);
    const own = commands.filter(({ role }) => role.purposes.includes(purpose) || role.purposes.length === 0);
    if (commands.length > 0) return own.map((command) => selectByCommand(command, every));
    const named = runs.filter((run) => isOfSuite(run, name));
    return named.length > 0 ? [{ runs: addLaterPasses(named, runs), fit: "named" }] : [];
  });
  if (selections.length > 0) return selections;
  return [{ runs, fit: claim.extent === "part" ? "guessed" : "all" }];
}

/** A formatter's check is no lint, and a type check is no build, though either will do if nothing else ran. */
function keepAspect({ quote }: WorkClaim, purpose: Purpose, runs: Run[]): Run[] {
  if (purpose === "tests") return runs;
  const [narrow, wide] = purpose === "lint" ? [FORMAT, LINT] : [TYPES, BUILD];
  if (narrow.test(quote) === wide.test(quote)) return runs;
  const kept = runs.filter(({ role, outcome }) => {
    const isOfOther = (role.aspect !== undefined) !== narrow.test(quote);
    return !isOfOther || (outcome === "passed" && role.aspect !== "format");
  });
  return kept.length > 0 ? kept : runs;
}

interface NamedCommand {
  words: string[];
  role: Role;
}

function readCommands(line: string): NamedCommand[] {
  const programs = listPrograms({ at: 0, turn: 0, line, output: "", status: "unknown" });
  return programs.map(({ words }) => ({ words, role: describeRole(words) }));
}

function selectByCommand({ words, role }: NamedCommand, runs: Run[]): Selection {
  const text = words.join(" ");
  const alike = runs.filter((run) => isSameProgram(run, role));
  const sameScope = alike.filter((run) => describeScope(run.role.subset) === describeScope(role.subset));
  const exact = sameScope.filter(({ program }) => program.words.join(" ").endsWith(text));
  const last = exact.at(-1);
  // The same check with other flags, such as -race, can renew a pass. Its failure is not that of the named command.
  const named = last ? sameScope.filter((run) => exact.includes(run) || run.outcome === "passed") : sameScope;
  if (named.length > 0) return { runs: addLaterPasses(named, runs), fit: "named" };
  const isShown = (run: Run): boolean =>
    (role.tasks ?? [role.tool ?? ""]).some((task) => run.command.output.includes(task));
  const mayHold = (run: Run): boolean =>
    isShown(run) || run.role.isOpaque !== role.isOpaque || (run.role.isOpaque && run.isIndirect);
  const isMissing = alike.length === 0 && !runs.some(mayHold) && (role.subset.length > 0 || !role.isOpaque);
  return isMissing && role.purposes.length > 0 ? { runs: [], fit: "named", missing: text } : { runs, fit: "guessed" };
}

function isSameProgram({ role, closings }: Run, named: Role): boolean {
  if (named.tasks) return named.tasks.every((task) => role.tasks?.includes(task));
  return role.tool === named.tool || closings.some(({ tool }) => named.tool?.startsWith(tool));
}

function isOfSuite({ program, role }: Run, name: string): boolean {
  const wanted = splitWords(name).filter((word) => !COMMON_WORDS.test(word));
  const present = splitWords([...program.words, ...role.subset].join(" "));
  return wanted.length > 0 && wanted.every((word) => present.includes(word));
}

/** A later pass counts if it holds the named run, or repeats the part of it that failed. A later failure may lie elsewhere. */
function addLaterPasses(named: Run[], runs: Run[]): Run[] {
  const last = named.at(-1);
  const renews = (run: Run): boolean => {
    if (!last || run.at < last.at || run.outcome === "failed") return false;
    if (run.role.aspect === "format" && last.role.aspect !== "format") return false;
    return last.outcome === "failed" ? mayRepeat(run, last) : covers(run, last);
  };
  return runs.filter((run) => named.includes(run) || renews(run));
}
