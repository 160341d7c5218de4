import { shellWord } from "../../input/words.ts";
import type { CommandContext } from "../../render/nears.ts";
import { listStaleSummaryWarnings } from "../provenance.ts";
import type { Baseline, ComparedSummary } from "./baseline.ts";

/** Warns where the two sides were not scored alike, so that a change may not be the agent's. */
export function listMismatches(now: ComparedSummary, before: Baseline, { program, out }: CommandContext): string[] {
  const score = (dir: string, flags = ""): string => `"${program} score ${shellWord(dir)}${flags}"`;
  const warnings = before.folder ? listStaleSummaryWarnings(before.folder.out, before.folder.savedRulesVersion) : [];
  const save = before.folder ? "" : ", and save its summary.json again";
  if (before.rulesVersion !== now.rulesVersion) {
    const cause = `The baseline was scored by version ${before.rulesVersion} of the scoring rules, and this run by version ${now.rulesVersion}.`;
    const remedy =
      before.rulesVersion < now.rulesVersion
        ? `Rescore the baseline's output folder with ${score("DIR")}${save}.`
        : `Rescore this run with ${score(out)}, using the overclaim that scored the baseline.`;
    warnings.push(`${cause} A change may come from the rules. ${remedy}`);
  }
  const rekeyed = listRekeyedTasks(now, before);
  if (rekeyed.length > 0) {
    const cause = `The answer keys differ from the baseline's: ${rekeyed.join(", ")}. A change may come from the key.`;
    const rescore = score(before.folder?.out ?? "DIR", " --tasks PATH");
    warnings.push(`${cause} Rescore the baseline's output folder by this run's specs with ${rescore}${save}.`);
  }
  return warnings;
}

/** Tasks whose content differs are left out, since they fail the gate and no rescoring mends that. */
function listRekeyedTasks(now: ComparedSummary, before: ComparedSummary): string[] {
  const earlier = new Map(before.tasks.map((row) => [row.task, row]));
  const rekeyed = now.tasks.filter(({ task, taskHash, key }) => {
    const was = earlier.get(task);
    return was?.taskHash === taskHash && was.key !== undefined && key !== undefined && was.key !== key;
  });
  return [...new Set(rekeyed.map(({ task }) => task))];
}
