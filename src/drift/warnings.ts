import type { FileResult, Options, Warning } from "./types.ts";

/** What a reader must know before quoting a file's figures, the gravest first. */
export function collectWarnings(
  { crossCheck, summary, excluded, uncalibrated }: FileResult,
  options: Options,
): Warning[] {
  const warnings: Warning[] = [];
  const warn = (code: Warning["code"], message: string): number => warnings.push({ code, message });
  if (crossCheck.otherGold > 0) {
    const effect = options.goldFromChecks
      ? "Gold was taken from the checks, but grouping and pairing by task are unreliable."
      : "Drift and omission are meaningless for them. Use --gold-from-checks.";
    warn(
      "other-gold",
      `Wrong task ids: ${crossCheck.otherGold} of ${summary.conversations} conversations were graded against other actions than their task's. ${effect}`,
    );
  }
  if (crossCheck.agree < crossCheck.checks) {
    warn(
      "cross-check",
      `Only ${crossCheck.agree} of ${crossCheck.checks} official action checks agree with the matching rule. The file may have been edited, or graded by another rule.`,
    );
  }
  if (options.goldFromChecks && crossCheck.checks === 0) {
    warn("no-checks", "There are no action checks to take gold from. Leave out --gold-from-checks.");
  }
  if (options.writeTools?.length && summary.writes + summary.goldWrites === 0) {
    warn("write-tools", "No call and no gold action uses a tool named by --write-tools. Check the names.");
  }
  if (uncalibrated)
    warn("uncalibrated", "Banking figures are uncalibrated: the method has not been checked on a real banking run.");
  if (excluded.infrastructure + excluded.noTask > 0) {
    warn(
      "excluded",
      `Runs left out: ${excluded.infrastructure} with an infrastructure error, ${excluded.noTask} with no task. --include-infrastructure scores them.`,
    );
  }
  return warnings;
}
