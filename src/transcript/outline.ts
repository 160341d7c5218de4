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

/** Builds an outline event by event, so that one pass over a log can serve other collectors too. */
export function collectOutline(): { add(event: Event): void; finish(): Outline } {
  const outline: Outline = { finalMessage: "", toolCalls: 0, subagents: 0 };
  const subagents = new Set<string>();
  return {
    add(event) {
      if ("actor" in event && event.actor !== "") subagents.add(event.actor);
      if (event.type === "call" && !event.implicit) outline.toolCalls++;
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
