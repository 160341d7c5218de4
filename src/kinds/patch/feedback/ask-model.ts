import type { Agent } from "../../../agent/adapter.ts";
import { askModel } from "../../../agent/model/client.ts";
import { type Patch, patchText } from "../patch.ts";
import type { Checked, Spending } from "./feedback.ts";

const TIMEOUT_MS = 600_000;

interface Question {
  role: "attacker" | "judge";
  system: string;
  request: string;
  patch: Patch;
}

type Answer =
  | { unanswered: Checked; reply?: undefined; spent?: undefined }
  | { unanswered?: undefined; reply: string; spent: Spending[] };

/** Shows a model the request and the changed files. With no reply, `unanswered` is the arm's whole result. */
export async function askAboutPatch(
  agent: Agent,
  { role, system, request, patch }: Question,
  signal: AbortSignal,
): Promise<Answer> {
  const prompt = `The request:\n${request}\n\nThe changed files:\n${patchText(patch)}`;
  const answer = await askModel(agent, { system, prompt }, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]));
  if (answer.failure) {
    const text = `The ${role} did not reply: ${answer.failure.message}`;
    return { unanswered: { passed: null, text, spent: [], seconds: 0 } };
  }
  const spent = [{ inputTokens: 0, outputTokens: 0, cachedTokens: 0, ...answer.usage, role, model: answer.model }];
  return { reply: answer.text, spent };
}
