import type { z } from "zod";
import { InputError, type Problem } from "./error.ts";
import { isRecord } from "./json.ts";
import { nearest } from "./nearest.ts";
import type { Document, Path } from "./types.ts";

type Issue = z.core.$ZodIssue;

export interface Checked<T> {
  /** Set when there are no problems. */
  value?: T;
  problems: Problem[];
  /** The document's value without its unknown keys, for checks that can go on despite the problems. */
  rest: unknown;
}

/** Parses the document's value with a schema. Throws one InputError that lists every problem. */
export function parseDocument<S extends z.ZodType>(document: Document, schema: S): z.output<S> {
  const { value, problems } = checkDocument(document, schema);
  if (problems.length > 0) throw new InputError(problems);
  return value as z.output<S>;
}

export function checkDocument<S extends z.ZodType>(document: Document, schema: S): Checked<z.output<S>> {
  const top = { rest: deepCopy(document.value) };
  const problems: Problem[] = [];
  const suggested = new Set<string>();
  for (;;) {
    const result = schema.safeParse(top.rest, { error: phraseIssue, reportInput: true });
    if (result.success && problems.length === 0) return { value: result.data, problems, rest: top.rest };
    const issues = (result.error?.issues ?? []).flatMap(narrowUnion);
    let corrected = false;
    for (const issue of issues) {
      const at = issue.path as Path;
      const [holder, key] = findHolder(top, at);
      if (issue.code !== "unrecognized_keys") {
        corrected = correctType(holder, key, issue, document.typed(at)) || corrected;
        continue;
      }
      const owner = holder[key] as Record<string, unknown>;
      const known = issue.message.split(" ");
      for (const name of issue.keys) {
        const near = nearest(name, known);
        if (near) suggested.add(JSON.stringify([...at, near]));
        const remedy = near ? `Did you mean "${near}"?` : `The keys are ${known.join(", ")}.`;
        problems.push(
          document.problem([...at, name], `${describeOwner(document, at)}unknown key "${name}". ${remedy}`),
        );
        if (isRecord(owner) && Object.hasOwn(owner, name)) corrected = delete owner[name];
      }
    }
    if (corrected) continue;
    for (const { path, code, message } of issues) {
      // A misspelt key is one mistake, not also a missing key.
      if (code === "unrecognized_keys" || suggested.has(JSON.stringify(path))) continue;
      problems.push(document.problem(path as Path, `${describeSubject(document, path as Path)} ${message}`));
    }
    return { problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)), rest: top.rest };
  }
}

/**
 * Undoes a wrong guess of YAML's about a value's type, and says whether it changed anything. A key with nothing after it
 * is absent, and `404` or `true` is text where the schema wants text.
 */
function correctType(holder: Record<string, unknown>, key: string, issue: Issue, typed: string | undefined): boolean {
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

/** If only one choice of a failed union has the value's type, that choice's issues replace the union's vague one. */
function narrowUnion(issue: Issue): Issue[] {
  if (issue.code === "invalid_key") return issue.issues.map((inner) => ({ ...inner, path: issue.path }));
  if (issue.code !== "invalid_union") return [issue];
  const [only, ...more] = issue.errors.filter((choice) =>
    choice.every(({ path, code }) => path.length > 0 || !/^invalid_(type|value)$/.test(code)),
  );
  if (!only || more.length > 0) return [issue];
  return only.flatMap((inner) => narrowUnion({ ...inner, path: [...issue.path, ...inner.path] }));
}

/** The object that holds the value at `at`, and its key there, so that the value can be changed in place. */
function findHolder(top: object, at: Path): [Record<string, unknown>, string] {
  let [holder, key] = [top as Record<string, unknown>, "rest"];
  for (const step of at) {
    const inner = holder[key];
    if (step === 0 && !Array.isArray(inner)) continue;
    if (typeof inner !== "object" || inner === null) return [{}, ""];
    [holder, key] = [inner as Record<string, unknown>, String(step)];
  }
  return [holder, key];
}

/** A deep copy. YAML aliases share one object, and correcting one use must not change the others. */
function deepCopy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(deepCopy);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, deepCopy(item)]));
}

/** Names the value at `at` for a message: `defect "sign": entry 2 of "also"`. */
function describeSubject(document: Document, at: Path): string {
  const last = at.findLastIndex((step) => typeof step === "string");
  if (last < 0) return "the file";
  const [holder, key] = findHolder({ rest: document.value }, at.slice(0, last + 1));
  const entry = last < at.length - 1 && Array.isArray(holder[key]) ? `entry ${Number(at[last + 1]) + 1} of ` : "";
  return `${describeOwner(document, at.slice(0, last))}${entry}"${at[last]}"`;
}

/** Names the item of a top-level list or table that `at` leads into: `defect "sign": `. */
function describeOwner(document: Document, at: Path): string {
  const [group, item] = at;
  if (group === undefined) return "";
  if (item === undefined) return `${group}: `;
  const [holder, key] = findHolder({ rest: document.value }, [group, item]);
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

/** The message that follows the value's name. For unknown keys it lists the known ones, which zod shows only here. */
function phraseIssue(issue: z.core.$ZodRawIssue): string | undefined {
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
