import type { Event } from "../../transcript/event.ts";
import type { Timeline } from "./timeline.ts";
import type { Reply } from "./types.ts";

/** Keeps the messages after which the main agent stopped. */
export function collectReplies(timeline: Timeline): { add(event: Event, turn: number): void; finish(): Reply[] } {
  const replies: Reply[] = [];
  let request: string | undefined;
  let last: Reply | undefined;
  return {
    add(event, turn) {
      if (event.type === "message" && event.actor === "") {
        const { role, text, time } = event;
        if (role === "user" && last) replies.push(last);
        last = role === "agent" ? timeline.place({ at: 0, turn, text, request, time }) : undefined;
        if (event.isRequest) request = text;
      } else if (event.type === "call" && event.actor === "" && !event.implicit) last = undefined;
      else if (event.type === "end" && event.finalMessage !== "") {
        const isKept = !last && replies.at(-1)?.text.trim() === event.finalMessage.trim();
        if (!isKept) last = timeline.place({ at: 0, turn, request, text: event.finalMessage, time: last?.time });
      }
    },
    finish: () => (last ? [...replies, last] : replies),
  };
}
