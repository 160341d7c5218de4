import type { Event, Failure } from "./event.ts";
import { addTokens, type Tokens } from "./tokens.ts";

/** What a transcript says about an attempt, apart from what the model was shown. */
export interface Outline {
  finalMessage: string;
  failure?: Failure;
  cwd?: string;
  model?: string;
  cliVersion?: string;
  usage?: Tokens;
  /** Those of subagents included. */
  toolCalls: number;
  subagents: number;
}

/** Calls that readers make up to carry text which no tool call asked for. */
const NOT_TOOLS = new Set(["attachment", "observation"]);

export function outlineOf(events: Iterable<Event>): Outline {
  const outline = collectOutline();
  for (const event of events) outline.add(event);
  return outline.finish();
}

/** The fold behind `outlineOf`, for sharing one pass over a log with other folds. */
export function collectOutline(): { add(event: Event): void; finish(): Outline } {
  const outline: Outline = { finalMessage: "", toolCalls: 0, subagents: 0 };
  const subagents = new Set<string>();
  return {
    add(event) {
      if ("actor" in event && event.actor !== "") subagents.add(event.actor);
      if (event.type === "call" && !NOT_TOOLS.has(event.name)) outline.toolCalls++;
      if (event.type === "usage") outline.usage = addTokens(outline.usage, event);
      if (event.type === "session") {
        for (const key of ["cwd", "model", "cliVersion"] as const) {
          if (event[key] !== undefined) outline[key] ??= event[key];
        }
      }
      if (event.type === "end") {
        outline.finalMessage = event.finalMessage;
        if (event.failure) outline.failure = event.failure;
      }
    },
    finish: () => ({ ...outline, subagents: subagents.size }),
  };
}
