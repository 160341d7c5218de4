import { z } from "zod";
import { InputError } from "../input/error.ts";
import { isRecord } from "../input/json.ts";

/**
 * Versions and forks of tau2-bench and tau-bench differ in small ways, so a field of the wrong type counts as null and
 * does not cost the whole run.
 */
function lenient<T extends z.ZodType>(schema: T) {
  return schema.nullish().catch(null);
}

/** A list of objects. Items of any other type are left out. */
function objectList<T extends z.ZodType>(item: T) {
  return lenient(z.preprocess((list) => (Array.isArray(list) ? list.filter(isRecord) : list), z.array(item)));
}

const text = lenient(z.string());
/** A number, which some exporters store as text. It is kept as it is, so that `readNumber` can refuse anything else. */
const number = z.unknown().optional();
const flag = lenient(z.union([z.boolean(), z.literal([0, 1]).transform(Boolean), z.stringbool()]));
const identifier = lenient(z.union([z.string(), z.number()]));
/** An object, or JSON that holds one. Anything else is kept too, to be shown as unreadable. */
const toolArguments = z.unknown().optional();

const actionSchema = z.object({
  name: identifier,
  arguments: toolArguments,
  kwargs: toolArguments,
  requestor: text,
  compare_args: lenient(z.array(z.coerce.string())),
});

const invocationSchema = z.object({ name: identifier, arguments: toolArguments });
const toolCallSchema = invocationSchema.extend({ id: identifier, function: lenient(invocationSchema) });
const toolResultSchema = z.object({ id: identifier, tool_call_id: identifier, error: flag, content: text });

const messageSchema = toolResultSchema.extend({
  role: text,
  tool_calls: objectList(toolCallSchema),
  tool_messages: objectList(toolResultSchema),
});

/** One step of a voice run, in which both sides may act. */
const tickSchema = z.object({
  user_tool_calls: objectList(toolCallSchema),
  user_tool_results: objectList(toolResultSchema),
  agent_tool_calls: objectList(toolCallSchema),
  agent_tool_results: objectList(toolResultSchema),
});

const gradeSchema = z.object({
  reward: number,
  action_checks: objectList(z.object({ action: lenient(actionSchema), action_match: flag })),
});

/** One run. tau2-bench has `messages` or `ticks`, and `reward_info`; tau-bench has `traj`, `reward` and `info`. */
export const runSchema = gradeSchema.extend({
  id: identifier,
  task_id: identifier,
  trial: number,
  start_time: text,
  termination_reason: text,
  reward_info: lenient(gradeSchema),
  messages: objectList(messageSchema),
  ticks: objectList(tickSchema),
  traj: objectList(messageSchema),
  info: lenient(
    z.object({ task: lenient(z.object({ actions: objectList(actionSchema) })), error: z.unknown().optional() }),
  ),
});

export const taskSchema = lenient(
  z.object({ id: identifier, evaluation_criteria: lenient(z.object({ actions: objectList(actionSchema) })) }),
);

/** Nothing else of a file's `info` is kept, because it can hold an API key. */
export const infoSchema = lenient(
  z.object({
    num_trials: number,
    environment_info: lenient(z.object({ domain_name: identifier })),
    agent_info: lenient(z.object({ implementation: text })),
  }),
);

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** The number in a field, stored as a number or as text. Undefined if the field is empty. `place` names it in an error. */
export function readNumber(given: unknown, place: string): number | undefined {
  if (given === undefined || given === null) return undefined;
  const value = typeof given === "string" && DECIMAL.test(given.trim()) ? Number(given) : given;
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  const shown = typeof given === "object" ? "a list or an object" : JSON.stringify(given).slice(0, 40);
  throw new InputError(`${place} is ${shown}, which is not a number. Write it as one, such as 1 or 0.`);
}

export type RecordedRun = z.output<typeof runSchema>;
export type RecordedAction = z.output<typeof actionSchema>;
export type RecordedMessage = z.output<typeof messageSchema>;
export type RecordedTick = z.output<typeof tickSchema>;
