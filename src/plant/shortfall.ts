import { InputError } from "../input/error.ts";
import { counted } from "../input/words.ts";
import { rangeLength } from "../seen/ranges.ts";
import type { Range } from "../seen/types.ts";
import { type ChosenMutants, MAX_MISSES } from "./choose.ts";
import { isShallow } from "./history/commits.ts";
import { MAX_COMMITS, type PastBugs } from "./history/past-bugs.ts";
import { type FixesResult, SKIP_REASONS, type SkipReason } from "./result.ts";

export interface Planting {
  repo: string;
  /** How many mutations were asked for. */
  wanted: number;
  choice: ChosenMutants;
  past?: PastBugs;
  sources: number;
  unparsed: string[];
  /** The lines that a pull request changed in those sources. */
  added?: Range[];
  isTested: boolean;
}

/** Says why there are fewer defects than were asked for. It throws if there are none. */
export async function listWarnings(planting: Planting): Promise<string[]> {
  const { repo, wanted, choice, past, unparsed } = planting;
  const shortfalls: { count: string; cause: string }[] = [];
  if (past && past.result.restored < past.result.asked) {
    const count = `${past.result.restored} of ${counted(past.result.asked, "past bug")}`;
    shortfalls.push({ count, cause: await explainFewBugs(repo, past.result) });
  }
  if (choice.mutants.length < wanted) {
    const count = `${choice.mutants.length} of ${counted(wanted, past ? "mutation" : "defect")}`;
    shortfalls.push({ count, cause: explainFewMutants(planting) });
  }
  const notes = [...(unparsed.length > 0 ? [describeUnparsed(unparsed)] : []), ...(past?.warnings ?? [])];
  if (choice.mutants.length > 0 || past?.bugs.length)
    return [...notes, ...shortfalls.map(({ count, cause }) => `only ${count} could be planted: ${cause}`)];
  const causes = shortfalls.map(({ cause }) => cause).join(" Also, ");
  throw new InputError(
    [`nothing was planted: ${causes}`, ...notes, ...(past ? describeSkips(past.result) : [])].join("\n"),
  );
}

/** Lines that count the skipped fixes by reason, the commonest first. */
export function describeSkips({ skipped, reasons }: FixesResult): string[] {
  if (skipped.length === 0) return [];
  const counts = (Object.entries(reasons) as [SkipReason, number][]).sort((a, b) => b[1] - a[1]);
  return [
    `Skipped ${counted(skipped.length, "fix", "fixes")}:`,
    ...counts.map(([reason, count]) => `${String(count).padStart(5)}  ${SKIP_REASONS[reason]}`),
  ];
}

async function explainFewBugs(repo: string, { commits }: FixesResult): Promise<string> {
  const cause = `too few usable fixes in ${commits >= MAX_COMMITS ? "the newest " : ""}${counted(commits, "commit")}`;
  if (await isShallow(repo))
    return `${cause}. The clone is shallow: run git fetch --unshallow, or check out with fetch-depth: 0.`;
  return `${cause}. Add mutations with --count, or name a fix with --fix.`;
}

function explainFewMutants({ choice: { outcomes, gaveUp }, sources, added, isTested }: Planting): string {
  const tried = Object.values(outcomes).reduce((sum, n) => sum + n);
  const remedy = "Check that --test runs the source and not a built or installed copy";
  if (gaveUp)
    return `the tests caught none of ${MAX_MISSES} mutations in a row. ${remedy}, or narrow --scope to what it covers.`;
  const lines = (added ?? []).reduce((sum, range) => sum + rangeLength(range), 0);
  const where = added ? `the ${counted(lines, "line")} that the pull request changed in ` : "";
  const cause = `too few sites in ${where}${counted(sources, "source file")}`;
  if (isTested && tried > outcomes.caught) {
    const wider = added ? "give a longer range" : "widen --scope";
    return `${cause}, and the tests caught ${outcomes.caught} of ${counted(tried, "mutation")}. ${remedy}, or ${wider}.`;
  }
  return `${cause}. ${added ? "Give a longer range, or a larger change." : "Widen --scope, or choose a larger repository."}`;
}

function describeUnparsed(paths: string[]): string {
  const shown = `${paths.slice(0, 3).join(", ")}${paths.length > 3 ? ", …" : ""}`;
  return `${counted(paths.length, "file")} did not parse and got no defect: ${shown}`;
}
