import { fieldsOf, stringOf } from "../../input/json.ts";
import type { Call, Event, Gap, Message, Result } from "../../transcript/event.ts";
import { keepEnds } from "./outcome.ts";
import { sortByPlace, type Timeline } from "./timeline.ts";
import type { Unknown } from "./types.ts";

/** A subagent, and each point at which it was started or heard from. */
interface Delegation {
  ids: string[];
  start: Unknown;
  points: Unknown[];
  isMissing?: boolean;
}

const MAY_RUN_COMMANDS =
  /exec|run|shell|bash|terminal|command|test|build|lint|check|compile|diagnos|problems|errors|workflow|monitor|repl\b|python|eval|script|agent|git|commit|push|^unknown$/i;
const MAY_WRITE_FILES =
  /edit|write|replace|insert|patch|rename|refactor|(?:create|update|delete|move|save|append)\w*file/i;
const ASKS_TO_READ =
  /^(?:please |you(?: are|'re) )?(?:review|search|research|explor|find|look|read|analy[sz]|summari[sz]|explain)/i;
const ASKS_TO_WORK =
  /(?:^|[.:,] |\b(?:and|then|also) |^[-*\d.) ]{1,8})(?:fix|implement|apply|simplify|refactor|(?:re-?)?run(?! `?(?:git|gh)\b))\b(?![:*])/im;
const NEVER_STARTED = /doesn't want|denied|rejected|^Agent type .* not found/;
const TALKS_TO_SUBAGENT = /^(?:TaskOutput|SendMessage|send_input|(?:wait|close|resume|read|write|list)_agents?)$/;
const AGENT_ID = /(?:agent_?id|Task ID)\W{1,4}([\w-]{4,})/i;
const CONTINUATION =
  /^(?:This session is being continued|Another language model started|The conversation history before this point)/;
const MISSING_SUBAGENT = "A subagent worked here, and its log is missing.";
const MISSING_START = "The log starts in the middle of a session.";

/** Finds the points at which things may have happened that the log does not show. */
export function collectUnknowns(timeline: Timeline): { add(event: Event, turn: number): void; finish(): Unknown[] } {
  const unknowns: Unknown[] = [];
  const delegations = new Map<Call, Delegation>();
  const actors = new Map<string, { at: number }>();
  let start: "empty" | "work" | "known" = "empty";
  let turn = 1;
  const create = (reason: string, about?: string): Unknown => timeline.place({ at: 0, turn, reason, about });

  /** A stream holds no requests and no folders, so work with no request before it is not enough to tell. */
  function noteStart(event: Call | Message): void {
    if (start === "known" || (event.type === "call" && event.implicit)) return;
    const isSummary = event.type === "message" && CONTINUATION.test(event.text);
    if (event.type === "message" && !event.isRequest && !isSummary) return;
    const isMidSession = event.type === "call" ? !!event.cwd : start === "work" || isSummary;
    if (isMidSession) unknowns.push({ at: 0, turn: 1, reason: MISSING_START });
    start = isMidSession || event.type === "message" ? "known" : "work";
  }

  /** A subagent's report that names none of them may be that of any. */
  function noteMention(text: string, report: string, isOfSubagent = true): void {
    const all = [...delegations.values()];
    const named = all.filter(({ ids }) => ids.some((id) => text.includes(id)));
    for (const { points } of named.length === 0 && isOfSubagent ? all : named) {
      points.push(create(MISSING_SUBAGENT, keepEnds(report)));
    }
  }

  function noteResult({ call, text, isError }: Result): void {
    const delegation = delegations.get(call);
    if (delegation) {
      const id = AGENT_ID.exec(text)?.[1];
      if (id) delegation.ids.push(id);
      if (isError && !id && NEVER_STARTED.test(text.slice(0, 200))) delegations.delete(call);
      else delegation.points.push(create(MISSING_SUBAGENT, keepEnds(text)));
    } else if (call.action.kind !== "other" || call.action.showsNoFiles || call.implicit) return;
    else if (TALKS_TO_SUBAGENT.test(call.name)) noteMention(describeInput(call), `${describeInput(call)}\n${text}`);
    else if (isError && NEVER_STARTED.test(text.slice(0, 200))) return;
    else {
      const mayRun =
        MAY_RUN_COMMANDS.test(call.name) ||
        takesCommitMessage(call) ||
        (call.name === "Skill" && !text.startsWith("Launching"));
      if (!mayRun && !MAY_WRITE_FILES.test(call.name)) return;
      const reason = `The tool ${call.name.slice(0, 80)} was called, and the log does not show what it ${mayRun ? "ran" : "changed"}.`;
      const unknown = create(reason, keepEnds(`${call.name}\n${describeInput(call)}\n${text}`));
      if (!/agent|workflow|^unknown$/i.test(call.name)) unknown.kind = mayRun ? "tool" : "editor";
      unknowns.push(unknown);
    }
  }

  /** A gap for one call's result is no unknown: that command or edit has the status `unknown`. */
  function noteGap({ reason, call }: Gap): void {
    if (call) return;
    const named = [...delegations.values()].filter(({ ids }) => ids.some((id) => reason.includes(id)));
    const missing = named.length === 0 && reason.includes("subagent") ? [...delegations.values()] : named;
    for (const delegation of missing) delegation.isMissing = true;
    if (missing.length === 0) unknowns.push(create(reason));
  }

  return {
    add(event, current) {
      turn = current;
      if (event.type === "gap") noteGap(event);
      else if (event.type === "result") noteResult(event);
      if (event.type !== "call" && event.type !== "message") return;
      if (event.actor === "") noteStart(event);
      else if (!actors.has(event.actor)) actors.set(event.actor, timeline.place({ at: 0 }));
      if (event.type === "message" && event.role === "user" && !event.isRequest)
        noteMention(event.text, event.text, /^\W*(?:sub)?agent/i.test(event.text));
      if (event.type === "call" && event.action.kind === "delegate") {
        const first = create(MISSING_SUBAGENT, keepEnds(event.action.prompt ?? describeInput(event)));
        delegations.set(event, { ids: event.id.length > 3 ? [event.id] : [], start: first, points: [first] });
      }
    },
    finish() {
      // Not every format reports a missing log, so each subagent must also be matched by an actor that came after it.
      const logged = sortByPlace([...actors.values()]);
      for (const [call, { start, points, isMissing }] of delegations) {
        const index = isMissing ? -1 : logged.findIndex(({ at }) => at > start.at);
        const kind: Unknown["kind"] = onlyReads(call) ? "reader" : undefined;
        if (index < 0) unknowns.push(...points.map((point) => ({ ...point, kind })));
        else logged.splice(index, 1);
      }
      return sortByPlace(unknowns);
    },
  };
}

function takesCommitMessage({ input }: Call): boolean {
  return Object.keys(fieldsOf(input)).some((key) => /^commit_?message$/i.test(key));
}

function onlyReads({ input, action }: Call): boolean {
  const { subagent_type, agent_type } = fieldsOf(input);
  if (/^(?:explorer?|plan)$/i.test(stringOf(subagent_type ?? agent_type) ?? "")) return true;
  const prompt = (action.kind === "delegate" && action.prompt) || "";
  return ASKS_TO_READ.test(prompt) && !ASKS_TO_WORK.test(prompt);
}

function describeInput({ input }: Call): string {
  return JSON.stringify(input) ?? "";
}
