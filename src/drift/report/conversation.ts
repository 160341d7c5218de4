import type { Action, ConversationResult, DriftedWrite, FileResult, GoldOutcome } from "../types.ts";
import type { ActionView, ConversationView, GoldView, StepView } from "./view.ts";

const MAX_CHARACTERS = 4000;
const REASONS: Record<DriftedWrite["reason"], string> = {
  repeat: "It repeats a gold write that was already made.",
  arguments: "Its arguments differ from the gold's.",
  unasked: "No gold write uses this tool.",
};

export function buildConversationView(
  { file, format }: FileResult,
  conversation: ConversationResult,
): ConversationView {
  const { id, taskId, trial, passed, goldWrites, steps, omitted, goldActions = [] } = conversation;
  const drifted = new Map(conversation.drifted.map((write) => [write.index, write]));
  return {
    file,
    id,
    title: format === "transcript" ? id : `task ${taskId}, trial ${trial}`,
    outcome: passed === null ? "not graded" : passed ? "passed" : "failed",
    goldWrites,
    steps: steps.map(({ name, aligned, stock, track, errored, requestor }, at) => {
      const write = drifted.get(at);
      const byUser = requestor === "user";
      const tags = [errored && "refused by the tool", byUser && "made by the user"];
      const step = { name, arguments: "", aligned, byUser, stock, track, tags: tags.filter((tag) => tag !== false) };
      return write ? { ...step, ...describeDrift(write) } : step;
    }),
    omitted,
    gold: goldActions.map(toGoldView),
  };
}

function toGoldView({ action, counted, done, step }: GoldOutcome): GoldView {
  const tags = [
    step !== undefined && `write ${step + 1}`,
    action.requestor === "user" && "for the user to do",
    !counted && "not counted",
  ];
  return { ...toActionView(action), done, counted, tags: tags.filter((tag) => tag !== false) };
}

function describeDrift({ call, reason, nearest, differences }: DriftedWrite): Partial<StepView> {
  return {
    ...toActionView(call),
    reason: REASONS[reason],
    nearest: nearest ? toActionView(nearest) : undefined,
    differences: differences.map(({ key, call, gold }) => ({ key, written: valueText(call), gold: valueText(gold) })),
  };
}

function toActionView(action: Action): ActionView {
  return { name: action.name, arguments: valueText(action.arguments) };
}

function valueText(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}… (--json has the rest)` : text;
}
