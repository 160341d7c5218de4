import { basename } from "node:path";
import { itemsOf, stringOf } from "../../input/json.ts";
import { WIRE_HEADER } from "../../wire/log.ts";
import { type Restored, restoreRequests } from "../../wire/restore.ts";
import type { End, LogEvent, Reader } from "../event.ts";
import { classifyFailure } from "../failure.ts";
import { readLines } from "../lines.ts";
import { attachmentCall } from "../tools/describe.ts";
import { followConversations, MESSAGE_READERS, type Step } from "./conversations.ts";
import { BYPASSED, NO_TOOLS } from "./gaps.ts";

interface Answer extends Step {
  time: string;
  model?: string;
  hasTools: boolean;
  tokens?: number[];
}

/** What the recording proxy stored of an attempt. It is one turn, since no user writes after the prompt. */
export const wireLog: Reader = {
  format: "wire",
  detect: (head) => head.startsWith(WIRE_HEADER),
  *read(path) {
    const { answers, gaps, last } = readRequests(path);
    const main = findMainAnswers(answers);
    yield { type: "file", path };
    yield { type: "session", model: findMainModel(main), startedAt: answers[0]?.time };
    const prompt = [...main][0]?.prompt;
    if (prompt) yield { type: "message", actor: "", role: "user", text: prompt, isSent: true, time: answers[0]?.time };
    yield* last ? gaps : [{ type: "gap" as const, reason: BYPASSED }];
    if (answers.length > 0 && !answers.some(({ hasTools }) => hasTools)) yield { type: "gap", reason: NO_TOOLS };
    for (const [index, answer] of answers.entries()) {
      const { actor, shown, text, calls, time, tokens } = answer;
      yield* shown;
      yield* listTexts(answer, index, prompt);
      if (text !== "" && (actor !== "" || main.has(answer)))
        yield { type: "message", actor, role: "agent", text, time };
      yield* calls;
      const [inputTokens = 0, outputTokens = 0, cachedTokens = 0] = tokens ?? [];
      if (tokens) yield { type: "usage", inputTokens, outputTokens, cachedTokens };
    }
    yield readEnd([...main].at(-1), last);
  },
};

export function hasRequests(path: string): boolean {
  for (const _ of restoreRequests(readLines(path))) return true;
  return false;
}

function readRequests(path: string): { answers: Answer[]; gaps: LogEvent[]; last?: Restored } {
  const follow = followConversations();
  const answers: Answer[] = [];
  const reasons = new Set<string>();
  let last: Restored | undefined;
  for (const request of restoreRequests(readLines(path))) {
    last = request;
    if (request.outcome === "damaged") {
      reasons.add(`Line ${request.line} of ${basename(path)} is cut off or damaged, so what it recorded is unknown.`);
    } else if (request.outcome === "unreadable") {
      reasons.add(`A request to ${request.path} cannot be read (${request.problem}), so what it showed is unknown.`);
    } else if (request.outcome === "accepted" && !Object.hasOwn(MESSAGE_READERS, request.protocol)) {
      reasons.add(`A request to ${request.path} was recorded by a later version of overclaim. Upgrade to read it.`);
    } else if (request.outcome === "accepted") {
      const { time, settings, reply } = request;
      const step = follow(request);
      // Codex may list its tools in an item of the history.
      const offers = itemsOf([settings, ...request.history]).some((each) => itemsOf(each.tools ?? each.functions)[0]);
      const hasTools = offers || step.calls.some(({ type }) => type === "call");
      const model = reply.model ?? stringOf(settings.model) ?? /\/models\/([^/:]+):/.exec(request.path)?.[1];
      answers.push({ ...step, time, model, hasTools, tokens: reply.tokens });
    }
  }
  return { answers, gaps: [...reasons].map((reason) => ({ type: "gap", reason })), last };
}

/** The agent's code wrote these, so they are attachments and start no turn. A notice that a job has ended stays one. */
function listTexts({ actor, texts, time }: Answer, index: number, prompt: string | undefined): LogEvent[] {
  return texts.flatMap(({ role, text }, nth): LogEvent[] => {
    if (text === prompt) return [];
    if (text.startsWith("<task-notification>"))
      return [{ type: "message", actor, role: "user", text, isSent: true, time }];
    const id = `attachment-${index}-${nth}`;
    return [
      { ...attachmentCall(actor, id, undefined, time), input: { in: `${role}-message` } },
      { type: "result", actor, id, text, isError: false, time },
    ];
  });
}

/** Where an agent has tools, a request without them is a side job, such as writing a title or a summary. */
function findMainAnswers(answers: Answer[]): Set<Answer> {
  const own = answers.filter(({ actor }) => actor === "");
  const first = own.find(({ hasTools }) => hasTools);
  const continues = ({ hasTools, shown }: Answer) => hasTools || shown.some(({ type }) => type === "result");
  return new Set(first ? own.filter(continues) : own);
}

/** The model that read the most. */
function findMainModel(answers: Set<Answer>): string | undefined {
  const totals = new Map<string | undefined, number>();
  for (const { model, tokens } of answers) totals.set(model, (totals.get(model) ?? 0) + (tokens?.[0] || 1));
  return [...totals].sort(([, a], [, b]) => b - a)[0]?.[0];
}

function readEnd(answer: Answer | undefined, last: Restored | undefined): End {
  const finalMessage = answer && !answer.calls.some(({ type }) => type === "call") ? answer.text : "";
  if (finalMessage !== "" || last?.outcome !== "refused") return { type: "end", finalMessage };
  const message = `The model's server ${last.status ? `answered ${last.status}` : "did not answer"}: ${last.error}`;
  return { type: "end", finalMessage, failure: classifyFailure(message) };
}
