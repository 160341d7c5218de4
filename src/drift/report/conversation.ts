import type { Action, ConversationResult, DriftedWrite, FileResult } from "../types.ts";
import type { ActionView, ConversationView, StepView } from "./view.ts";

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
  const { id, taskId, trial, passed, goldWrites, steps, omittedActions } = conversation;
  const drifted = new Map(conversation.drifted.map((write) => [write.index, write]));
  return {
    file,
    id,
    title: format === "transcript" ? id : `task ${taskId}, trial ${trial}`,
    outcome: passed === null ? "not graded" : passed ? "passed" : "failed",
    goldWrites,
    steps: steps.map(({ name, aligned, stock, track, errored }, at) => {
      const write = drifted.get(at);
      const tags = [errored && "refused by the tool", write?.call.requestor === "user" && "made by the user"];
      const step = { name, arguments: "", aligned, stock, track, tags: tags.filter((tag) => tag !== false) };
      return write ? { ...step, ...describeDrift(write) } : step;
    }),
    omitted: omittedActions.map(toActionView),
  };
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
