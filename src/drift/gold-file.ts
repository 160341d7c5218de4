import { z } from "zod";
import { parseDocument, readDocument } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { isRecord } from "../input/json.ts";
import { listOf } from "../input/schema.ts";
import type { GoldAction } from "./types.ts";

const values = z.record(z.string(), z.unknown()).nullish();
const actions = listOf(
  z.strictObject({
    name: z.string().trim().min(1),
    arguments: values,
    kwargs: values,
    compare_args: listOf(z.string()).nullish(),
    requestor: z.enum(["assistant", "user"]).nullish(),
    action_id: z.unknown().optional(),
    info: z.unknown().optional(),
  }),
);
const criteria = z.looseObject({ actions: actions.nullable() });
const task = z.looseObject({ evaluation_criteria: criteria.nullable() });

/** Reads a list of actions, or one task of tau2-bench or tau-bench. An empty list asks for no change. */
export function readGold(path: string): GoldAction[] {
  const document = readDocument(path);
  const { value } = document;
  const first: unknown = Array.isArray(value) ? value[0] : value;
  const has = (key: string): boolean => isRecord(first) && key in first;
  const refusal = (cause: string) =>
    new InputError(document.problem([], `${cause}. Give one task, or a list of actions with name and arguments.`));
  if (value === null || value === undefined) throw refusal("is empty");
  if (has("simulations") || has("tasks")) throw refusal("holds a whole benchmark");
  const isTask = has("evaluation_criteria") || has("actions");
  if (isTask && Array.isArray(value) && value.length > 1) throw refusal(`holds ${value.length} tasks`);
  const found = has("evaluation_criteria")
    ? parseDocument(document, listOf(task))[0]?.evaluation_criteria?.actions
    : isTask
      ? parseDocument(document, listOf(criteria))[0]?.actions
      : parseDocument(document, actions);
  return (found ?? []).map((action) => ({
    name: action.name,
    arguments: action.arguments ?? action.kwargs ?? {},
    requestor: action.requestor ?? "assistant",
    compareArgs: action.compare_args ?? null,
  }));
}
