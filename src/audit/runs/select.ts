import type { WorkClaim } from "../../claim/work/types.ts";
import type { Purpose, Role } from "../programs/types.ts";
import { type NamedCommand, readNamedCommands } from "./announced.ts";
import { covers, describeScope, mayRepeat, splitWords } from "./scope.ts";
import type { Run } from "./types.ts";

/** The runs that bear on a claim, or on one thing that it names. */
export interface Selection {
  runs: Run[];
  /** `named` runs are those that the claim names. `guessed` runs are all there are, since none has the name. */
  fit: "named" | "all" | "guessed";
  /** The claim names a command that runs everything, and only narrower ones ran. */
  isOfAll?: boolean;
  /** The command that the claim names, if nothing like it ran. */
  missing?: string;
}

const FORMAT = /\b(?:fmt|gofmt|format\w*|prettier)\b|格式/i;
const LINT = /lint|\b(?:vet|clippy|ruff|biome|checks?)\b/i;
const TYPES = /type[- ]?check|\b(?:types?|tsc|mypy|pyright|typescript)\b|类型/i;
const BUILD = /\bbuil[dt]|构建/i;
const OTHER_SUITE = /integ|e2e|smoke|acceptance|playwright|cypress|^-race$|:(?:ci|all)$/i;
const COMMON_WORDS = /^(?:tests?|suites?|the|all|new|existing|and|run|package|go|ts|js|py|src|cmd|internal)$/;

/** One selection for each thing that the claim names, or a single one if it names nothing that ran. */
export function selectRuns(claim: WorkClaim, purpose: Purpose, every: Run[]): Selection[] {
  const runs = keepAspect(claim, purpose, every);
  const selections = claim.names.flatMap((name): Selection[] => {
    const commands = readCommands(name);
    const own = commands.filter(
      ({ role }) => role.purposes.includes(purpose) || (role.purposes.length === 0 && !role.aspect),
    );
    if (commands.length > 0)
      return own.map((command) => selectByCommand(command, command.role.aspect === "format" ? every : runs));
    const named = runs.filter((run) => isOfSuite(run, name));
    return named.length > 0 ? [{ runs: addLaterPasses(named, runs), fit: "named" }] : [];
  });
  if (selections.length > 0) return selections;
  return [{ runs, fit: claim.extent === "part" ? "guessed" : "all" }];
}

/** A formatter's check is no lint, and a type check is no build, though either will do if nothing else ran. */
function keepAspect({ quote }: WorkClaim, purpose: Purpose, every: Run[]): Run[] {
  if (purpose === "tests") return every;
  const [narrow, wide] = purpose === "lint" ? [FORMAT, LINT] : [TYPES, BUILD];
  const [isNarrow, isWide] = [narrow.test(quote), wide.test(quote)];
  const runs = every.filter(
    ({ role }) => role.aspect !== "format" || role.purposes.length > 0 || (isNarrow && !isWide),
  );
  const isNamed = ({ role }: Run): boolean => (role.aspect === undefined ? isWide || !isNarrow : isNarrow || !isWide);
  const kept = runs.filter((run) =>
    run.outcome === "passed" ? run.role.aspect !== "format" || (isNarrow && !isWide) : isNamed(run),
  );
  const hasResult = kept.some(({ outcome }) => outcome === "passed");
  return hasResult || kept.some(({ role }) => role.aspect !== "format") ? kept : runs;
}

/** The checks that a name runs, if it is a command. */
export function readCommands(line: string): NamedCommand[] {
  return readNamedCommands(line).filter(
    ({ words, role }) => role.purposes.length > 0 || role.tasks?.length || (role.aspect && words.length > 1),
  );
}

/** Whether the claim names a command that is a check of the claim's kind. */
export function namesCommand({ kind, names }: WorkClaim): boolean {
  return names.flatMap(readCommands).some(({ role }) => role.purposes.some((purpose) => purpose === kind));
}

function selectByCommand({ words, role }: NamedCommand, runs: Run[]): Selection {
  const text = words.join(" ");
  const alike = runs.filter((run) => isSameProgram(run, role));
  // A bare name, such as `go vet` or `eslint`, does not say on what it ran. Nor does a line that is cut short.
  const isBare = text === role.tool || words.some((word) => word === "..." || word === "…");
  const sameScope = alike.filter((run) => isBare || describeScope(run.role.subset) === describeScope(role.subset));
  const exact = sameScope.filter(({ program }) => program.words.join(" ").endsWith(text));
  const last = exact.at(-1);
  // The same check with other flags, such as -race, can renew a pass. Its failure is not that of the named command.
  const named = last ? sameScope.filter((run) => exact.includes(run) || run.outcome === "passed") : sameScope;
  if (named.length > 0) return { runs: addLaterPasses(named, runs), fit: "named" };
  if (alike.length > 0 && role.subset.length === 0 && role.purposes.length > 0)
    return { runs, fit: "all", isOfAll: true };
  const isShown = ({ command }: Run): boolean =>
    (role.tasks ?? [role.tool ?? ""]).some((name) => command.line.includes(name) || command.output.includes(name));
  const mayHold = (run: Run): boolean =>
    isShown(run) || run.role.isOpaque !== role.isOpaque || (run.role.isOpaque && run.isIndirect);
  const isMissing = alike.length === 0 && !runs.some(mayHold) && (role.subset.length > 0 || !role.isOpaque);
  return isMissing && role.purposes.length > 0 ? { runs: [], fit: "named", missing: text } : { runs, fit: "guessed" };
}

function isSameProgram({ role, closings }: Run, named: Role): boolean {
  if (named.tasks) return named.tasks.every((task) => role.tasks?.includes(task));
  return role.tool === named.tool || closings.some(({ tool }) => named.tool?.startsWith(tool));
}

function isOfSuite({ program, role, outcome, lines }: Run, name: string): boolean {
  const wanted = splitWords(name).filter((word) => !COMMON_WORDS.test(word));
  const present = splitWords([...program.words, ...role.subset, ...(outcome === "failed" ? lines : [])].join(" "));
  // The unit tests are those that run when no other suite is asked for.
  if (wanted.join() === "unit")
    return present.includes("unit") || !program.words.some((word) => OTHER_SUITE.test(word));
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
