import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AnyPolicy } from "../config/policy.ts";
import { codeOf } from "../input/error.ts";
import { isFolder } from "../input/folder.ts";
import { type CommandContext, DEFAULT_CONTEXT } from "../render/nears.ts";
import { RUN_FILE, readRun } from "../store/run-file.ts";
import { summarize, toEntry } from "../summary/aggregate.ts";
import { applyGate, type GateResult } from "../summary/gate/apply.ts";
import { type Baseline, readBaselineFile, toComparedSummary } from "../summary/gate/baseline.ts";
import { addProvenance, readSavedRulesVersion } from "../summary/provenance.ts";
import type { AnySummary, Summary } from "../summary/types.ts";
import { scoreAttempts } from "./attempts.ts";
import { scoreOut } from "./folder.ts";

/** Reads the policy's baseline at once, before a run is paid for or overwrites it, and returns the gate. */
export function openGate(policy: AnyPolicy): (summary: AnySummary, context?: CommandContext) => GateResult {
  const baseline = policy.baseline === undefined ? undefined : loadBaseline(policy.baseline);
  return (summary, context = DEFAULT_CONTEXT) => applyGate(summary, policy, baseline, context);
}

/** A whole folder is scored afresh, so that both sides are judged by the same scorer. Nothing is written to it. */
function loadBaseline(path: string): Baseline {
  if (existsSync(join(path, RUN_FILE)) && existsSync(join(path, "attempts"))) {
    const summary = summarizeFolder(path);
    return { ...toComparedSummary(summary), folder: { out: path, savedRulesVersion: readSavedRulesVersion(path) } };
  }
  return readBaselineFile(isFolder(path) ? join(path, "summary.json") : path);
}

/** Scores the folder to be gated. Its summaries are brought up to date, unless it is read-only. */
export function scoreForGate(out: string): Summary {
  try {
    return scoreOut(out);
  } catch (error) {
    if (!["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "")) throw error;
    return summarizeFolder(out);
  }
}

function summarizeFolder(out: string): Summary {
  const run = readRun(out);
  return addProvenance(summarize(run, Array.from(scoreAttempts(out, run), toEntry)), run);
}
