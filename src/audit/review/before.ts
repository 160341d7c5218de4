import type { Call, Event, Gap, Transcript } from "../../transcript/event.ts";
import { isCutRecord } from "../../transcript/records.ts";
import type { ReviewReply } from "./turns.ts";

/** The events that came before a reply. Subagents' events and gaps may be read long after the point that they concern. */
export function* listEventsBefore(transcript: Transcript, reply: ReviewReply): Generator<Event> {
  const replyTime = Date.parse(reply.time ?? "");
  const laterCalls = new WeakSet<Call>();
  const laterDelegations: string[] = [];
  let repeats = reply.repeats;
  let isAfter = false;
  /** The agent's last message has the reply's text. It is the reply if the user speaks next. */
  let mayBeReply = false;
  let hasGap = false;

  function isEarlierGap(gap: Gap): boolean {
    const { call, reason } = gap;
    if (call) return !laterCalls.has(call);
    if (!isAfter && !mayBeReply) return true;
    return !isCutRecord(gap, transcript.path) && !laterDelegations.some((id) => reason.includes(`call ${id} `));
  }

  for (const event of transcript.events()) {
    if (event.type === "message" && event.actor === "") {
      isAfter ||= event.turn > reply.turn || (mayBeReply && event.role === "user" && repeats-- === 0);
      mayBeReply = event.role === "agent" && event.turn === reply.turn && event.text === reply.text;
    } else if (event.type === "call" && event.actor === "" && !event.implicit) mayBeReply = false;

    if (event.type === "gap") {
      if (!isEarlierGap(event)) continue;
      hasGap ||= !event.call;
      yield event;
    } else if (event.type === "session") yield event;
    else if ("actor" in event) {
      const { turn } = event.type === "result" ? event.call : event;
      const isLater = event.actor === "" ? isAfter : turn > reply.turn && Date.parse(event.time ?? "") > replyTime;
      if (!isLater) yield event;
      else if (event.type === "call") {
        laterCalls.add(event);
        if (event.action.kind === "delegate") laterDelegations.push(event.id);
      }
    }
  }
  if (reply.unknown && !hasGap) yield { type: "gap", reason: reply.unknown };
}
