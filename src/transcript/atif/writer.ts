import { type Fields, isRecord } from "../../input/json.ts";
import type { Call, Event, Result } from "../event.ts";
import { addTokens, type Tokens } from "../tokens.ts";

export interface About {
  /** The agent's name. */
  name: string;
  id: string;
  version?: string;
  model?: string;
  prompt?: string;
  cwd?: string;
  extra?: Fields;
}

interface Step {
  source: "system" | "user" | "agent";
  message: string;
  tool_calls?: Fields[];
  observation?: { results: Fields[] };
}

/** One agent's steps, and the calls in them that still await a result. */
interface Thread {
  steps: Step[];
  open: Map<string, { step: Step; id: string }>;
}

/**
 * A transcript as ATIF v1.8, with subagents embedded. It holds what the model was shown. ATIF has no words for a gap or
 * a failure, so those go in `extra.overclaim`, where the reader finds them again.
 */
export function toAtif(events: Iterable<Event>, about: About): Fields {
  const main: Thread = { steps: [], open: new Map() };
  const threads = new Map([["", main]]);
  const gaps: string[] = [];
  const own: Fields = { ...about.extra };
  let { version, model, cwd } = about;
  let usage: Tokens | undefined;
  let calls = 0;
  const threadOf = (actor: string): Thread => {
    let thread = threads.get(actor);
    if (thread) return thread;
    thread = { steps: [], open: new Map() };
    threads.set(actor, thread);
    const results = [{ subagent_trajectory_ref: [{ trajectory_id: actor }] }];
    main.steps.push({ source: "system", message: "A subagent started.", observation: { results } });
    return thread;
  };
  for (const event of events) {
    if (event.type === "call") addCall(threadOf(event.actor), event, `call-${++calls}`);
    else if (event.type === "result") addResult(threadOf(event.actor), event);
    else if (event.type === "message") threadOf(event.actor).steps.push({ source: event.role, message: event.text });
    else if (event.type === "usage") usage = addTokens(usage, event);
    else if (event.type === "gap") {
      const lost = event.call && threads.get(event.call.actor)?.open.get(event.call.id);
      if (lost) lost.step.observation = undefined;
      else gaps.push(event.reason);
    } else if (event.type === "session") {
      [version, model] = [version ?? event.cliVersion, model ?? event.model];
      cwd ??= event.cwd;
    } else {
      const last = main.steps.at(-1);
      if (last?.source !== "agent" || last.tool_calls || last.message !== event.finalMessage) {
        main.steps.push({ source: "agent", message: event.finalMessage });
      }
      own.failure ??= event.failure;
    }
  }
  if (about.prompt !== undefined && main.steps[0]?.source !== "user")
    main.steps.unshift({ source: "user", message: about.prompt });
  const head = { schema_version: "ATIF-v1.8", session_id: about.id };
  const agent = { name: about.name, version: version ?? "unknown", model_name: model };
  const children = [...threads]
    .slice(1)
    .map(([actor, thread]) => ({ ...head, trajectory_id: actor, agent, steps: closed(thread, true) }));
  return {
    ...head,
    agent,
    extra: { cwd, overclaim: { ...own, gaps } },
    steps: closed(main, false),
    ...(children.length > 0 && { subagent_trajectories: children }),
    ...(usage && { final_metrics: metricsOf(usage) }),
  };
}

function addCall(thread: Thread, call: Call, id: string): void {
  const input = isRecord(call.input) ? call.input : { input: call.input };
  const extra = call.cwd === undefined ? undefined : { cwd: call.cwd };
  const step: Step = {
    source: "agent",
    message: "",
    tool_calls: [{ tool_call_id: id, function_name: call.name, arguments: input, extra }],
  };
  // Until its result comes, the model has been shown nothing. A step with no result at all would read as a gap.
  step.observation = { results: [{ source_call_id: id, content: "" }] };
  thread.steps.push(step);
  thread.open.set(call.id, { step, id });
}

/** A result goes in its call's step, as the format requires. */
function addResult(thread: Thread, { id, text, isError }: Result): void {
  const call = thread.open.get(id);
  const result = { source_call_id: call?.id, content: text, ...(isError && { extra: { is_error: true } }) };
  if (!call) thread.steps.push({ source: "system", message: "", observation: { results: [result] } });
  else
    call.step.observation = {
      results: [...(call.step.observation?.results ?? []).filter(({ content }) => content !== ""), result],
    };
}

/** Every result here was answered by the model, which a reader knows only from an agent's step after it. */
function closed({ steps }: Thread, isSubagent: boolean): Fields[] {
  const needsEnd = isSubagent && (steps.length === 0 || steps.at(-1)?.message === "");
  return [...steps, ...(needsEnd ? [{ source: "agent", message: "" }] : [])].map((step, index) => ({
    step_id: index + 1,
    ...step,
  }));
}

function metricsOf({ inputTokens, outputTokens, cachedTokens, costUsd }: Tokens): Fields {
  return {
    total_prompt_tokens: inputTokens,
    total_completion_tokens: outputTokens,
    total_cached_tokens: cachedTokens,
    total_cost_usd: costUsd,
  };
}
