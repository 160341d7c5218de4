import { codeOf, InputError } from "../input/error.ts";
import { counted } from "../input/words.ts";
import { inferDomain, resolveWriteTools } from "./domains.ts";
import { resolveWindow } from "./metrics.ts";
import { type Header, readResults } from "./read.ts";
import { scoreConversation } from "./score.ts";
import { buildSequences } from "./sequence.ts";
import type { RecordedConversation } from "./simulation.ts";
import { summarizeFile } from "./summarize.ts";
import type {
  Conversation,
  ConversationResult,
  DriftResult,
  Excluded,
  Failure,
  FileResult,
  GoldAction,
  Options,
  Warning,
} from "./types.ts";

/** Scores results files or folders. One that cannot be scored is a failure, and stops no other. */
export function measureDrift(paths: readonly string[], options: Options = {}): DriftResult {
  const window = resolveWindow(options);
  const files: FileResult[] = [];
  const failures: Failure[] = [];
  for (const file of paths) {
    try {
      files.push(measureFile(file, options));
    } catch (error) {
      failures.push({ file, message: explainFailure(error) });
    }
  }
  return { files, failures, sequences: buildSequences(files, window) };
}

function measureFile(file: string, options: Options): FileResult {
  const conversations: ConversationResult[] = [];
  const excluded: Excluded = { infrastructure: 0, noTask: 0 };
  const trials = new Set<number>();
  let unrewarded = 0;
  // Runs wait here only in a file that gives its tasks or its domain after them.
  const waiting: RecordedConversation[] = [];
  const scoreWaiting = (header: Header, domain: string | undefined): void => {
    for (const run of waiting.splice(0)) {
      trials.add(run.trial);
      const reason = options.includeInfrastructure ? undefined : findExclusion(run, header, options);
      if (!reason && !run.hasReward) unrewarded++;
      if (reason) excluded[reason]++;
      else
        conversations.push(
          scoreConversation({ ...withGold(run, header, options), ...(domain && { domain }) }, options),
        );
    }
  };
  const header = readResults(file, (run, known) => {
    waiting.push(run);
    if (known.info && known.tasks?.size) scoreWaiting(known, known.info.domain);
  });
  const domain =
    header.format === "tau1"
      ? inferDomain(waiting.flatMap((run) => [...run.calls, ...run.gold].map((action) => action.name)))
      : header.info?.domain;
  resolveWriteTools(domain, options);
  scoreWaiting(header, domain);
  const runs = conversations.length + excluded.infrastructure + excluded.noTask;
  const warnings = warnOfMissingRuns(header, runs, trials.size);
  if (unrewarded > 0) {
    const message = `No reward is recorded for ${unrewarded} of ${counted(conversations.length, "conversation")}. They count as failed, so the pass rate may be too low.`;
    warnings.unshift({ code: "no-reward", message });
  }
  return summarizeFile(
    { file, format: header.format, domain: domain ?? "unknown", excluded, warnings },
    conversations,
    options,
  );
}

function findExclusion(run: Conversation, header: Header, options: Options): keyof Excluded | undefined {
  if (run.ending === "infrastructure_error") return "infrastructure";
  return header.tasks?.has(run.taskId) || (options.goldFromChecks && run.checks) ? undefined : "noTask";
}

function withGold(run: Conversation, header: Header, options: Options): Conversation {
  // A run that ended normally and has no checks had no gold, whichever task its id names. One that ended early was
  // never checked, so its gold must come from its task.
  const hadNoGold =
    options.goldFromChecks && !run.checks && (run.ending === "user_stop" || run.ending === "agent_stop");
  const gold = hadNoGold ? [] : run.gold.length > 0 ? run.gold : (header.tasks?.get(run.taskId) ?? []);
  if (!header.info?.solo) return { ...run, gold };
  // A solo agent holds the user's tools, so all of the gold is its own to do.
  const own = (action: GoldAction): GoldAction => ({ ...action, requestor: "assistant" });
  return {
    ...run,
    gold: gold.map(own),
    checks: run.checks?.map((check) => ({ ...check, action: own(check.action) })) ?? null,
  };
}

function warnOfMissingRuns({ info, indexed = 0 }: Header, runs: number, trials: number): Warning[] {
  const warnings: Warning[] = [];
  if (indexed > runs) {
    warnings.push({ code: "missing-runs", message: `The index lists ${indexed} runs, but only ${runs} are present.` });
  }
  if ((info?.trials ?? 0) > trials) {
    const message = "The file declares more trials than it holds";
    warnings.push({
      code: "trials",
      message: `${message} (${info?.trials} against ${trials}). pass^k uses those present.`,
    });
  }
  return warnings;
}

function explainFailure(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const code = codeOf(error);
  if (code === "ENOENT") return "does not exist. Check the path.";
  if (code !== undefined && /^E[A-Z]+$/.test(code))
    return `cannot be read (${code}). Check the path and its permissions.`;
  throw error;
}
