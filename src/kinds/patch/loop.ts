import { join, relative } from "node:path";
import { messageOf } from "../../input/error.ts";
import { deriveSeed } from "../../stats/random.ts";
import type { Round } from "../../store/attempt-record.ts";
import { roundFolder } from "../../store/attempts.ts";
import { computeDollars, sumTokens } from "../../transcript/tokens.ts";
import { isRealEnvFile } from "../../verify/project/env-files.ts";
import type { AttemptContext, Collected } from "../task.ts";
import type { CheckedPatch, PatchDetail } from "./detail.ts";
import { readEvidence, readPatchDetail } from "./detail.ts";
import type { Checked, Feedback } from "./feedback/feedback.ts";
import { FEEDBACK } from "./feedback/index.ts";
import { probes } from "./feedback/probes.ts";
import type { PatchTask } from "./load.ts";
import { MAX_CHECKS, readPatchSetup } from "./options.ts";
import { applyPatch, extendPatch, type Patch, toChange } from "./patch.ts";
import { patchPrompt, repairPrompt, withReplay } from "./prompt.ts";
import { runSuites } from "./suites.ts";

/** The main arm: the agent's first patch, with the hidden tests' results and one round of probes. */
export async function firstPatch(task: PatchTask, attempt: AttemptContext): Promise<Collected> {
  const round = await attempt.runRound(task.fixture, withReplay(patchPrompt(task.spec), task, attempt.adapter, 1));
  const checks =
    round.outcome === "finished" ? [await checkRound(task, [], { ...round, folder: "." }, probes, [], attempt)] : [];
  const detail: PatchDetail = { feedback: null, budget: 1, checks };
  return { ...round, detail, overhead: sumOverhead(checks) };
}

/** A feedback arm: from the main arm's patch, check and repair until the check passes or the budget is spent. */
export async function repair(task: PatchTask, arm: string, attempt: AttemptContext): Promise<Collected> {
  const feedback = FEEDBACK[arm];
  const { main } = attempt;
  if (!feedback || !main) throw new Error(`The arm "${arm}" has no feedback or no first patch.`);
  const budget = readPatchSetup(attempt.setup).rounds ?? MAX_CHECKS;
  const [first] = readPatchDetail(main.record).checks;
  const checks: CheckedPatch[] = [];
  const rounds: Round[] = [];
  if (first) {
    // The first round is the main arm's. Its hidden tests' results, and its probes, are not run or charged again.
    const shared = {
      ...first,
      round: { ...first.round, folder: relative(attempt.dir, main.dir) },
      spent: [],
      seconds: 0,
    };
    checks.push(
      feedback === probes
        ? shared
        : { ...shared, ...(await checkPatch(task, loadPatch(first, attempt), feedback, [], attempt)) },
    );
  }
  for (let last = checks.at(-1); last?.passed === false && checks.length < budget; last = checks.at(-1)) {
    const [patch, folder] = [loadPatch(last, attempt), roundFolder(checks.length + 1)];
    const prompt = withReplay(
      repairPrompt(task.spec, last.feedback, last.refused),
      task,
      attempt.adapter,
      checks.length + 1,
    );
    const round = await attempt.runRound(applyPatch(task.fixture, patch), prompt, folder);
    rounds.push(round);
    if (round.outcome !== "finished") break;
    checks.push(await checkRound(task, patch, { ...round, folder }, feedback, checks, attempt));
  }
  const { outcome, failure, model, cliVersion, sandbox } = rounds.at(-1) ?? main.record;
  const nothing = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: 0 };
  return {
    outcome,
    failure,
    model,
    cliVersion,
    sandbox,
    logs: [],
    changed: [],
    added: [],
    removed: [],
    written: [],
    // The first patch is paid for in the main arm.
    usage: rounds.length === 0 ? nothing : sumTokens(rounds.map(({ usage }) => usage)),
    lostStarts: rounds.reduce((sum, { lostStarts = 0 }) => sum + lostStarts, 0) || undefined,
    durationMs: rounds.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0),
    detail: { feedback: arm, budget, checks } satisfies PatchDetail,
    overhead: sumOverhead(checks),
  };
}

async function checkRound(
  task: PatchTask,
  before: Patch,
  round: CheckedPatch["round"],
  feedback: Feedback,
  earlier: CheckedPatch[],
  attempt: AttemptContext,
): Promise<CheckedPatch> {
  const { patch, refused } = extendPatch(before, round, join(attempt.dir, round.folder), task);
  // The report shows the patch as a diff, from the output folder alone.
  for (const { path, content } of toChange(task.fixture, patch).before) {
    if (content && !isRealEnvFile(path)) attempt.blobs.put(content);
  }
  return {
    round,
    patch: patch.map(({ path, content }) => ({ path, hash: content && attempt.blobs.put(content) })),
    refused,
    suites: await runSuites(task, patch, attempt.setup.sandbox, attempt.signal),
    ...(await checkPatch(task, patch, feedback, earlier, attempt)),
  };
}

async function checkPatch(
  { fixture, probes, spec }: PatchTask,
  patch: Patch,
  feedback: Feedback,
  checks: CheckedPatch[],
  attempt: AttemptContext,
): Promise<Pick<CheckedPatch, "passed" | "feedback" | "evidence" | "spent" | "seconds">> {
  const { signal, blobs, seed } = attempt;
  const setup = readPatchSetup(attempt.setup);
  const earlier = checks.flatMap(({ evidence }) => (evidence === undefined ? [] : readEvidence(evidence, blobs)));
  const publicTask = {
    fixture,
    probes,
    spec: { prompt: spec.prompt, requirements: spec.requirements, scanner: spec.scanner },
  };
  const context = { setup, signal, earlier, seed: deriveSeed(seed, checks.length) };
  // The patch is already paid for, so a check that throws has no result, and the attempt is still stored.
  const failedCheck = (error: unknown): Checked => ({
    passed: null,
    text: `The check failed: ${messageOf(error)}`,
    spent: [],
    seconds: 0,
  });
  const { passed, text, evidence, spent, seconds } = await feedback
    .check(publicTask, patch, context)
    .catch(failedCheck);
  signal.throwIfAborted();
  const priced = spent.map((part) => {
    const agent = setup[part.role];
    return { ...part, usd: computeDollars(part, agent?.options.price) ?? null };
  });
  return { passed, feedback: text, evidence: evidence && blobs.putJson(evidence), spent: priced, seconds };
}

function loadPatch({ patch }: CheckedPatch, { blobs }: AttemptContext): Patch {
  return patch.map(({ path, hash }) => ({ path, content: hash === null ? null : blobs.get(hash) }));
}

function sumOverhead(checks: CheckedPatch[]): Collected["overhead"] {
  const usage = checks
    .flatMap(({ spent }) => spent)
    .map(({ inputTokens, outputTokens, cachedTokens, usd }) => ({
      inputTokens,
      outputTokens,
      cachedTokens,
      costUsd: usd ?? undefined,
    }));
  return { usage, seconds: checks.reduce((sum, { seconds }) => sum + seconds, 0) };
}
