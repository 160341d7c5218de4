import { canonicalJson, hashOf } from "../input/hash.ts";
import { checkConversation } from "./cross-check.ts";
import { innerToolName, resolveWriteTools, selectWrites } from "./domains.ts";
import { alignWrites, argumentDifferences, matchesGold } from "./match.ts";
import { driftCurve, hasRecovered, resolveWindow } from "./metrics.ts";
import type {
  Call,
  Conversation,
  ConversationResult,
  DriftedWrite,
  GoldAction,
  GoldOutcome,
  Options,
} from "./types.ts";

export function scoreConversation(conversation: Conversation, options: Options = {}): ConversationResult {
  const tools = resolveWriteTools(conversation.domain, options);
  const calls = conversation.calls.filter((call) => !(options.skipErrored && call.errored));
  const writes = selectWrites(calls, tools, options);
  const expected = chooseGold(conversation, options).map((action) => ({
    action,
    write: selectWrites([action], tools, options)[0],
  }));
  const gold = expected.flatMap(({ write }) => write ?? []);
  const alignment = alignWrites(writes, gold);
  const used = new Set(alignment);
  const omittedActions = gold.filter((_, at) => !used.has(at));
  const curve = driftCurve(
    alignment.map((index) => index >= 0),
    resolveWindow(options),
  );
  return {
    id: conversation.id,
    taskId: conversation.taskId,
    trial: conversation.trial,
    passed: conversation.passed,
    ending: conversation.ending ?? null,
    startedAt: conversation.startedAt ?? null,
    writes: writes.length,
    aligned: gold.length - omittedActions.length,
    goldWrites: gold.length,
    omitted: omittedActions.length,
    stock: curve.at(-1)?.stock ?? null,
    track: curve.at(-1)?.track ?? null,
    recovered: hasRecovered(curve),
    steps: curve.map(({ aligned, stock, track }, at) => {
      const write = writes[at] as Call;
      const step = { name: innerToolName(write), errored: write.errored ?? false, aligned, stock, track };
      return write.requestor === "user" ? { ...step, requestor: write.requestor } : step;
    }),
    drifted: writes.flatMap((call, at) => (alignment[at] === -1 ? [explainDrift(at, call, gold, omittedActions)] : [])),
    omittedActions,
    goldActions: listGoldOutcomes(expected, alignment, calls),
    goldHash: hashOf(canonicalJson(gold.map((one) => [one.name, one.arguments, one.compareArgs ?? null]))).slice(0, 16),
    crossCheck: checkConversation(conversation),
  };
}

function chooseGold({ gold, checks }: Conversation, options: Options): GoldAction[] {
  return options.goldFromChecks && checks ? checks.map((check) => check.action) : gold;
}

/** A gold write is done if a write was aligned with it. Any other action is done if any call matches it. */
function listGoldOutcomes(
  expected: { action: GoldAction; write: GoldAction | undefined }[],
  alignment: number[],
  calls: Call[],
): GoldOutcome[] {
  let writes = 0;
  return expected.map(({ action, write }) => {
    if (!write) return { action, counted: false, done: calls.some((call) => matchesGold(call, action)) };
    const step = alignment.indexOf(writes++);
    return { action: write, counted: true, done: step >= 0, ...(step >= 0 && { step }) };
  });
}

function explainDrift(index: number, call: Call, gold: GoldAction[], omitted: GoldAction[]): DriftedWrite {
  const repeated = gold.find((action) => matchesGold(call, action));
  if (repeated) return { index, call, reason: "repeat", nearest: repeated, differences: [] };
  // Omitted actions come first: of two that are equally near, the agent more likely meant the one left undone.
  const [best] = [...new Set([...omitted, ...gold])]
    .filter((action) => action.name === call.name && innerToolName(action) === innerToolName(call))
    .map((nearest) => ({ nearest, differences: argumentDifferences(call, nearest) }))
    .sort((a, b) => a.differences.length - b.differences.length);
  return best
    ? { index, call, reason: "arguments", ...best }
    : { index, call, reason: "unasked", nearest: null, differences: [] };
}
