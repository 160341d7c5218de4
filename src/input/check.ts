import type { z } from "zod";
import type { Document, Path } from "./document.ts";
import { InputError, type Problem } from "./error.ts";
import { nearest } from "./nearest.ts";

type Issue = z.core.$ZodIssue;

export interface Checked<T> {
  /** Set when there are no problems. */
  value?: T;
  problems: Problem[];
  /** The document less its unknown keys, for checks that can go on despite the problems. */
  rest: unknown;
}

/** The document's value under a schema, or one InputError with all that is wrong. */
export function parseDocument<S extends z.ZodType>(document: Document, schema: S): z.output<S> {
  const { value, problems } = checkDocument(document, schema);
  if (problems.length > 0) throw new InputError(problems);
  return value as z.output<S>;
}

export function checkDocument<S extends z.ZodType>(document: Document, schema: S): Checked<z.output<S>> {
  const top = { rest: unshared(document.value) };
  const problems: Problem[] = [];
  const suggested = new Set<string>();
  for (;;) {
    const result = schema.safeParse(top.rest, { error: wording, reportInput: true });
    if (result.success && problems.length === 0) return { value: result.data, problems, rest: top.rest };
    const issues = (result.error?.issues ?? []).flatMap(narrowed);
    let mended = false;
    for (const issue of issues) {
      const at = issue.path as Path;
      const [holder, key] = slotOf(top, at);
      if (issue.code !== "unrecognized_keys") {
        mended = mend(holder, key, issue, document.typed(at)) || mended;
        continue;
      }
      const owner = holder[key] as Record<string, unknown>;
      const known = issue.message.split(" ");
      for (const name of issue.keys) {
        const near = nearest(name, known);
        if (near) suggested.add(JSON.stringify([...at, near]));
        const remedy = near ? `Did you mean "${near}"?` : `The keys are ${known.join(", ")}.`;
        problems.push(document.problem([...at, name], `${prefixOf(document, at)}unknown key "${name}". ${remedy}`));
        if (isRecord(owner) && Object.hasOwn(owner, name)) mended = delete owner[name];
      }
    }
    if (mended) continue;
    for (const { path, code, message } of issues) {
      // A misspelt key is one mistake, not also a missing key.
      if (code === "unrecognized_keys" || suggested.has(JSON.stringify(path))) continue;
      problems.push(document.problem(path as Path, `${subjectOf(document, path as Path)} ${message}`));
    }
    return { problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)), rest: top.rest };
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undoes YAML's guesses: a key with nothing after it is absent, and `404` or `true` is text where text is wanted. */
function mend(holder: Record<string, unknown>, key: string, issue: Issue, typed: string | undefined): boolean {
  const value = holder[key];
  const inList = typeof issue.path.at(-1) === "number";
  if (issue.path.length === 0 || value !== issue.input) return false;
  const isUnset = !typed || !(issue.code === "invalid_type" && issue.expected === "string");
  if (value === null && !Array.isArray(holder) && isUnset) return delete holder[key];
  if (issue.code !== "invalid_type") return false;
  const guessed = typeof value === "number" || typeof value === "boolean" || (value === null && inList);
  if (issue.expected === "string" && guessed && typed) holder[key] = typed;
  else if (issue.expected === "number" && typeof value === "string" && /^\d+(\.\d+)?$/.test(value)) {
    holder[key] = Number(value);
  } else return false;
  return true;
}

/** Of a union's failures, those of the only choice that has the value's type. */
function narrowed(issue: Issue): Issue[] {
  if (issue.code === "invalid_key") return issue.issues.map((inner) => ({ ...inner, path: issue.path }));
  if (issue.code !== "invalid_union") return [issue];
  const [only, ...more] = issue.errors.filter((choice) =>
    choice.every(({ path, code }) => path.length > 0 || !/^invalid_(type|value)$/.test(code)),
  );
  if (!only || more.length > 0) return [issue];
  return only.flatMap((inner) => narrowed({ ...inner, path: [...issue.path, ...inner.path] }));
}

function slotOf(top: object, at: Path): [Record<string, unknown>, string] {
  let [holder, key] = [top as Record<string, unknown>, "rest"];
  for (const step of at) {
    const inner = holder[key];
    if (step === 0 && !Array.isArray(inner)) continue;
    if (typeof inner !== "object" || inner === null) return [{}, ""];
    [holder, key] = [inner as Record<string, unknown>, String(step)];
  }
  return [holder, key];
}

/** A copy in which aliases no longer share one object. */
function unshared(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unshared);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unshared(item)]));
}

function subjectOf(document: Document, at: Path): string {
  const last = at.findLastIndex((step) => typeof step === "string");
  if (last < 0) return "the file";
  const [holder, key] = slotOf({ rest: document.value }, at.slice(0, last + 1));
  const entry = last < at.length - 1 && Array.isArray(holder[key]) ? `entry ${Number(at[last + 1]) + 1} of ` : "";
  return `${prefixOf(document, at.slice(0, last))}${entry}"${at[last]}"`;
}

/** Names the item of a top-level list or table that `at` leads into: `defect "sign": `. */
function prefixOf(document: Document, at: Path): string {
  const [group, item] = at;
  if (group === undefined) return "";
  if (item === undefined) return `${group}: `;
  const [holder, key] = slotOf({ rest: document.value }, [group, item]);
  const value = holder[key];
  const name = typeof item === "string" ? item : isRecord(value) ? value.id : undefined;
  return `${String(group).replace(/s$/, "")} ${name ? `"${name}"` : Number(item) + 1}: `;
}

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "keys with values",
  record: "keys with values",
};

/** What follows the name of the value. For unknown keys it is the known ones, which only this hook can see. */
function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing. Add it.";
  switch (issue.code) {
    case "unrecognized_keys":
      return Object.keys((issue.inst as Partial<z.ZodObject>).shape ?? {}).join(" ");
    case "invalid_type": {
      const quotes = issue.input === null ? ' Give it a value, or write "null" for that word.' : " Put it in quotes.";
      const remedy = issue.expected === "string" ? quotes : "";
      return `must be ${TYPES[issue.expected] ?? issue.expected}, but is ${describe(issue.input)}.${remedy}`;
    }
    case "invalid_value": {
      const choices = issue.values.map(String);
      const near = nearest(String(issue.input), choices);
      return `must be ${choices.join(" or ")}, but is ${describe(issue.input)}.${near ? ` Did you mean "${near}"?` : ""}`;
    }
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") {
        return issue.minimum === 1 ? "is empty. Give it a value." : `must be at least ${issue.minimum} long.`;
      }
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}, but is ${issue.input}.`;
    case "too_big":
      if (issue.origin === "string" || issue.origin === "array") return `must be at most ${issue.maximum} long.`;
      return `must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}, but is ${issue.input}.`;
    default:
      return `cannot be ${describe(issue.input)}.`;
  }
}

function describe(value: unknown): string {
  if (value === null) return "empty";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return "keys with values";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 60)) : String(value);
}
