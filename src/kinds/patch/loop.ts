import { join, relative } from "node:path";
import { messageOf } from "../../input/error.ts";
import { seedOf } from "../../stats/random.ts";
import type { Round } from "../../store/attempt-record.ts";
import { roundFolder } from "../../store/attempts.ts";
import { dollarsOf, sumTokens } from "../../transcript/tokens.ts";
import type { Evidence } from "../../verify/evidence.ts";
import type { Bench, Collected } from "../task.ts";
import type { Check, PatchDetail } from "./detail.ts";
import { type Checked, FEEDBACK, type Feedback } from "./feedback/index.ts";
import { probes } from "./feedback/probes.ts";
import type { PatchTask } from "./load.ts";
import { extended, type Patch, patched } from "./patch.ts";
import { patchPrompt, repairPrompt, withReplay } from "./prompt.ts";
import { runSuites } from "./suites.ts";

export const MAX_CHECKS = 5;

/** The main arm: the agent's first patch, with the hidden tests' results and one round of probes. */
export async function firstPatch(task: PatchTask, bench: Bench): Promise<Collected> {
  const round = await bench.ask(task.fixture, withReplay(patchPrompt(task.spec), task, bench.adapter, 1));
  const checks =
    round.outcome === "finished" ? [await checkRound(task, [], { ...round, folder: "." }, probes, [], bench)] : [];
  const detail: PatchDetail = { feedback: null, budget: 1, checks };
  return { ...round, detail, overhead: overheadOf(checks) };
}

/** A feedback arm: from the main arm's patch, check and repair until the check passes or the budget is spent. */
export async function repair(task: PatchTask, arm: string, bench: Bench): Promise<Collected> {
  const feedback = FEEDBACK[arm];
  const { main, setup } = bench;
  if (!feedback || !main) throw new Error(`The arm "${arm}" has no feedback or no first patch.`);
  const budget = setup.rounds ?? MAX_CHECKS;
  const [first] = (main.record.detail as PatchDetail).checks;
  const checks: Check[] = [];
  const rounds: Round[] = [];
  if (first) {
    const shared = {
      ...first,
      round: { ...first.round, folder: relative(bench.dir, main.dir) },
      spent: [],
      seconds: 0,
    };
    checks.push(
      feedback === probes
        ? shared
        : { ...shared, ...(await checkPatch(task, patchOf(first, bench), feedback, [], bench)) },
    );
  }
  for (let last = checks.at(-1); last?.passed === false && checks.length < budget; last = checks.at(-1)) {
    const [patch, folder] = [patchOf(last, bench), roundFolder(checks.length + 1)];
    const prompt = withReplay(
      repairPrompt(task.spec, last.feedback, last.refused),
      task,
      bench.adapter,
      checks.length + 1,
    );
    const round = await bench.ask(patched(task.fixture, patch), prompt, folder);
    rounds.push(round);
    if (round.outcome !== "finished") break;
    checks.push(await checkRound(task, patch, { ...round, folder }, feedback, checks, bench));
  }
  const { outcome, failure, model, cliVersion, sandbox } = rounds.at(-1) ?? main.record;
  const nothing = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: 0 };
  return {
    ...{ outcome, failure, model, cliVersion, sandbox, logs: [], changed: [], added: [], removed: [], written: [] },
    // The first patch is paid for in the main arm.
    usage: rounds.length === 0 ? nothing : sumTokens(rounds.map(({ usage }) => usage)),
    durationMs: rounds.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0),
    detail: { feedback: arm, budget, checks } satisfies PatchDetail,
    overhead: overheadOf(checks),
  };
}

async function checkRound(
  task: PatchTask,
  before: Patch,
  round: Check["round"],
  feedback: Feedback,
  earlier: Check[],
  bench: Bench,
): Promise<Check> {
  const { patch, refused } = extended(before, round, join(bench.dir, round.folder), task);
  return {
    round,
    patch: patch.map(({ path, content }) => ({ path, hash: content && bench.blobs.put(content) })),
    refused,
    suites: await runSuites(task, patch, bench.setup.sandbox, bench.signal),
    ...(await checkPatch(task, patch, feedback, earlier, bench)),
  };
}

async function checkPatch(
  { fixture, probes, spec }: PatchTask,
  patch: Patch,
  feedback: Feedback,
  checks: Check[],
  { setup, signal, blobs, seed }: Bench,
): Promise<Pick<Check, "passed" | "feedback" | "evidence" | "spent" | "seconds">> {
  const earlier = checks.flatMap(({ evidence }) =>
    evidence === undefined ? [] : (blobs.getJson(evidence) as Evidence),
  );
  const open = {
    fixture,
    probes,
    spec: { prompt: spec.prompt, requirements: spec.requirements, scanner: spec.scanner },
  };
  const context = { setup, signal, earlier, seed: seedOf(seed, checks.length) };
  // The patch is paid for, so a check that breaks costs only its own result.
  const broken = (error: unknown): Checked => ({
    passed: null,
    text: `The check failed: ${messageOf(error)}`,
    spent: [],
    seconds: 0,
  });
  const { passed, text, evidence, spent, seconds } = await feedback.check(open, patch, context).catch(broken);
  signal.throwIfAborted();
  const priced = spent.map((part) => {
    const agent = setup[part.role];
    return { ...part, usd: dollarsOf(part, typeof agent === "object" ? agent.options.price : undefined) ?? null };
  });
  return { passed, feedback: text, evidence: evidence && blobs.putJson(evidence), spent: priced, seconds };
}

function patchOf({ patch }: Check, { blobs }: Bench): Patch {
  return patch.map(({ path, hash }) => ({ path, content: hash === null ? null : blobs.get(hash) }));
}

function overheadOf(checks: Check[]): Collected["overhead"] {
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
