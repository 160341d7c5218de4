import { type Fields, isRecord } from "../../input/json.ts";
import type { Call, Event, Result } from "../event.ts";
import { addTokens, type Tokens } from "../tokens.ts";

export interface AttemptDetails {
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

/** Where a call was written, and the id that it was given there. */
interface WrittenCall {
  step: Step;
  id: string;
}

/**
 * A transcript as ATIF v1.8, with subagents embedded. It holds what the model was shown. ATIF has no field for a gap or
 * a failure, so those go in `extra.overclaim`, where the reader finds them again.
 */
export function toAtif(events: Iterable<Event>, about: AttemptDetails): Fields {
  const main: Step[] = [];
  const stepsByActor = new Map([["", main]]);
  const written = new WeakMap<Call, WrittenCall>();
  const gaps: string[] = [];
  const own: Fields = { ...about.extra };
  let { version, model, cwd } = about;
  let usage: Tokens | undefined;
  let calls = 0;
  const stepsFor = (actor: string): Step[] => {
    let steps = stepsByActor.get(actor);
    if (steps) return steps;
    steps = [];
    stepsByActor.set(actor, steps);
    const results = [{ subagent_trajectory_ref: [{ trajectory_id: actor }] }];
    main.push({ source: "system", message: "A subagent started.", observation: { results } });
    return steps;
  };
  for (const event of events) {
    if (event.type === "call") written.set(event, addCall(stepsFor(event.actor), event, `call-${++calls}`));
    else if (event.type === "result") {
      const call = written.get(event.call);
      if (call) addResult(call, event);
    } else if (event.type === "message") stepsFor(event.actor).push({ source: event.role, message: event.text });
    else if (event.type === "usage") usage = addTokens(usage, event);
    else if (event.type === "gap") {
      const lost = event.call && written.get(event.call);
      if (lost) lost.step.observation = undefined;
      else gaps.push(event.reason);
    } else if (event.type === "session") {
      [version, model] = [version ?? event.cliVersion, model ?? event.model];
      cwd ??= event.cwd;
    } else if (event.type === "end") {
      const last = main.at(-1);
      if (last?.source !== "agent" || last.tool_calls || last.message !== event.finalMessage) {
        main.push({ source: "agent", message: event.finalMessage });
      }
      own.failure ??= event.failure;
    }
  }
  if (about.prompt !== undefined && main[0]?.source !== "user") main.unshift({ source: "user", message: about.prompt });
  const head = { schema_version: "ATIF-v1.8", session_id: about.id };
  const agent = { name: about.name, version: version ?? "unknown", model_name: model };
  const children = [...stepsByActor]
    .slice(1)
    .map(([actor, steps]) => ({ ...head, trajectory_id: actor, agent, steps: finishSteps(steps, true) }));
  return {
    ...head,
    agent,
    extra: { cwd, overclaim: { ...own, gaps } },
    steps: finishSteps(main, false),
    ...(children.length > 0 && { subagent_trajectories: children }),
    ...(usage && { final_metrics: toMetrics(usage) }),
  };
}

function addCall(steps: Step[], call: Call, id: string): WrittenCall {
  const input = isRecord(call.input) ? call.input : { input: call.input };
  const extra = call.cwd === undefined ? undefined : { cwd: call.cwd };
  const step: Step = {
    source: "agent",
    message: "",
    tool_calls: [{ tool_call_id: id, function_name: call.name, arguments: input, extra }],
  };
  // Until its result comes, the model has been shown nothing. A step with no result at all would read as a gap.
  step.observation = { results: [{ source_call_id: id, content: "" }] };
  steps.push(step);
  return { step, id };
}

/** A result goes in its call's step, as the format requires. */
function addResult({ step, id }: WrittenCall, { text, isError }: Result): void {
  const earlier = (step.observation?.results ?? []).filter(({ content }) => content !== "");
  const result = { source_call_id: id, content: text, ...(isError && { extra: { is_error: true } }) };
  step.observation = { results: [...earlier, result] };
}

/** Numbers the steps. A reader counts a result only if an agent's step follows it, so a subagent gets a closing one. */
function finishSteps(steps: Step[], isSubagent: boolean): Fields[] {
  const needsEnd = isSubagent && (steps.length === 0 || steps.at(-1)?.message === "");
  return [...steps, ...(needsEnd ? [{ source: "agent", message: "" }] : [])].map((step, index) => ({
    step_id: index + 1,
    ...step,
  }));
}

function toMetrics({ inputTokens, outputTokens, cachedTokens, costUsd }: Tokens): Fields {
  return {
    total_prompt_tokens: inputTokens,
    total_completion_tokens: outputTokens,
    total_cached_tokens: cachedTokens,
    total_cost_usd: costUsd,
  };
}
