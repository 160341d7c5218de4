import { canonicalJson } from "../input/hash.ts";
import { alignWrites, matchesGold } from "./match.ts";
import type { Action, CheckNote, Conversation, ConversationCheck, ConversationResult, CrossCheck } from "./types.ts";

/** Applies tau2-bench's matching rule to all calls, reads included, and compares with its verdicts. No option affects this. */
export function checkConversation({ calls, gold, checks: given }: Conversation): ConversationCheck {
  const checks = given ?? [];
  const actions = checks.map((check) => check.action);
  const consumed = new Set(alignWrites(calls, actions));
  const disagreements: string[] = [];
  const consumingDiffers: string[] = [];
  for (const [at, { action, matched }] of checks.entries()) {
    const replayed = calls.some((call) => matchesGold(call, action));
    if (replayed !== matched) disagreements.push(action.name);
    if (replayed !== consumed.has(at)) consumingDiffers.push(action.name);
  }
  const otherGold = checks.length > 0 && !sameActions(actions, gold);
  return {
    checks: checks.length,
    agree: checks.length - disagreements.length,
    otherGold,
    disagreements,
    consumingDiffers,
  };
}

export function totalChecks(conversations: readonly ConversationResult[]): CrossCheck {
  const notes = (kind: "disagreements" | "consumingDiffers"): CheckNote[] =>
    conversations.flatMap(({ id, taskId, trial, crossCheck }) =>
      crossCheck[kind].map((action) => ({ id, taskId, trial, action })),
    );
  return {
    checks: conversations.reduce((total, { crossCheck }) => total + crossCheck.checks, 0),
    agree: conversations.reduce((total, { crossCheck }) => total + crossCheck.agree, 0),
    otherGold: conversations.filter(({ crossCheck }) => crossCheck.otherGold).length,
    disagreements: notes("disagreements"),
    consumingDiffers: notes("consumingDiffers"),
  };
}

function sameActions(a: readonly Action[], b: readonly Action[]): boolean {
  if (a.length !== b.length) return false;
  const spell = (actions: readonly Action[], spelling: (value: unknown) => string): string =>
    actions
      .map((action) => spelling([action.name, action.arguments]))
      .sort()
      .join();
  // Keys are nearly always in the same order, and sorting them is slow.
  return spell(a, JSON.stringify) === spell(b, JSON.stringify) || spell(a, canonicalJson) === spell(b, canonicalJson);
}
