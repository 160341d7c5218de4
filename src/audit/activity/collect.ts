import { editedPaths } from "../../transcript/action.ts";
import type { Event } from "../../transcript/event.ts";
import type { Activity, Reply } from "./types.ts";

/** Builds a session's activity event by event, so that one pass over a log can serve other collectors too. */
export function collectActivity(): { add(event: Event): void; finish(): Activity } {
  const activity: Activity = { commands: [], edits: [], unknowns: [], replies: [] };
  let [at, turn] = [0, 1];
  let request: string | undefined;
  let last: Reply | undefined;
  const endReply = (): void => {
    if (last) activity.replies.push(last);
    last = undefined;
  };
  return {
    add(event) {
      at++;
      if (event.type === "message" && event.actor === "") {
        turn = event.turn;
        if (event.role === "agent") last = { at, turn, text: event.text, request, time: event.time };
        else endReply();
        if (event.isRequest) request = event.text;
      } else if (event.type === "call" && event.actor === "" && !event.implicit) last = undefined;
      else if (event.type === "gap") activity.unknowns.push({ at, turn, reason: event.reason });
      else if (event.type === "end" && event.finalMessage !== "") {
        last = { ...last, at, turn, request, text: event.finalMessage };
      } else if (event.type === "result") {
        const { action } = event.call;
        const status = event.isError || event.exitCode ? "failed" : "succeeded";
        if (action.kind === "shell") {
          activity.commands.push({ at, turn, line: action.commands.join("\n"), output: event.text, status });
        }
        for (const path of editedPaths(action)) activity.edits.push({ at, turn, path, status });
      }
    },
    finish() {
      endReply();
      return activity;
    },
  };
}
