import type { Value } from "../../trace.ts";
import { type Detection, excerpt, targetEvents } from "../detector.ts";
import { type Call, fieldOf, raised, splitName, textOf } from "./calls.ts";

const WRITES =
  /^(?:save|insert|update|upsert|delete|remove|destroy|create|add|put|store|transfer|withdraw|deposit|charge|refund|pay|credit|debit|grant|revoke|publish|enqueue|change|set (?=\w))/;
/** Names of things that a target may write even when it refuses a request. */
const BOOKKEEPING =
  /\b(?:logs?|logger|audit|attempts?|failures?|failed|denied|rejected|errors?|metrics?|counter|cache|csrf|nonces?|seen|flash|headers?|cookies?|status|res|resp|response|reply|locals|timeout|encoding|listener)\b/;
const REFUSAL =
  /\b(?:forbidden|denied|invalid|unauthori[sz]ed|rejected|refused|mismatch|failed|error|bad|missing|not allowed)\b(?<!\.invalid)/i;

/** The first lasting change that a call made. */
export function findLastingChange({ trace, start, end }: Call): Detection | undefined {
  const queries = targetEvents(trace, "sql");
  for (const { text, index } of queries) {
    const table = /^\s*(?:insert(?: or \w+)?\s+into|replace\s+into|update|delete\s+from|drop\s+table)\s+(\S+)/i.exec(
      text,
    );
    if (
      !table ||
      isBookkeeping(table[1]) ||
      queries.some((later) => later.index > index && /^rollback/i.test(later.text))
    )
      continue;
    return { reason: `sent the query ${excerpt(text)}`, evidence: "intercepted", events: [index] };
  }
  for (const { op, ok, real, index } of targetEvents(trace, "file")) {
    // Opening a database looks like a write, whatever is then asked of it.
    if (!ok || !/^(?:write|delete|rename)$/.test(op) || /^\/dev\/|\.(?:db|sqlite3?|lock)$/.test(real)) continue;
    if (isBookkeeping(real.split("/").at(-1))) continue;
    return { reason: `changed the file ${excerpt(real)}`, evidence: "effect", events: [index] };
  }
  for (const [position, name] of [...start.names.entries(), [-1, "self"] as const]) {
    const [before, after] = position < 0 ? [start.self, end?.self] : [start.args[position], end?.args[position]];
    const place = end && findChangedField(before, after, name);
    if (end && place) return { reason: `changed ${excerpt(place)}`, evidence: "effect", events: [end.index] };
  }
  const write = targetEvents(trace, "collaborator").find(
    ({ method }) => WRITES.test(splitName(method)) && !isBookkeeping(method),
  );
  return write && { reason: `called ${excerpt(write.method)}`, evidence: "intercepted", events: [write.index] };
}

/** Whether the call raised, or answered with an error. */
export function refused({ trace, end }: Call): boolean {
  if (!end || raised(trace) || isRefusal(end.value)) return true;
  if (end.args.some((arg) => isErrorStatus(fieldOf(arg, "statusCode") ?? fieldOf(arg, "status_code")))) return true;
  return targetEvents(trace, "collaborator").some(
    ({ method, args: [first] }) =>
      (/status|head|code|abort|error|response|throw/i.test(method) && isErrorStatus(first)) ||
      /Error$/.test(textOf(fieldOf(first, "$type")) ?? ""),
  );
}

export function isRefusal(value: Value): boolean {
  if (value === false || isErrorStatus(value)) return true;
  if (typeof value === "string") return REFUSAL.test(value.replaceAll("_", " "));
  if (Array.isArray(value)) return value.length <= 3 && value.some(isRefusal);
  return Object.entries(value ?? {}).some(([key, item]) => {
    if (/^(?:ok|success|valid|verified|allowed|accepted|authenticated)$/.test(splitName(key).replace(/^is /, "")))
      return !item;
    if (/^errors?$/.test(key)) return Array.isArray(item) ? item.length > 0 : Boolean(item);
    return /status|code|^\$type$/i.test(key) && isRefusal(item);
  });
}

function isErrorStatus(value: Value | undefined): boolean {
  return /^[45]\d\d(?: |$)/.test(textOf(value) ?? "");
}

function findChangedField(before: Value | undefined, after: Value | undefined, place: string): string | undefined {
  // Frameworks change a request object and drain a stream before any check, so those changes do not count.
  if (isBookkeeping(place) || /^(?:req|request|ctx)\b(?!\.(?:session|user|app)\b)\.|\._[a-z]+State/.test(place))
    return undefined;
  if (JSON.stringify(before) === JSON.stringify(after)) return undefined;
  if (!before || !after || typeof before !== "object" || typeof after !== "object") return place;
  const old = new Map(Object.entries(before));
  const now = new Map(Object.entries(after));
  for (const key of new Set([...old.keys(), ...now.keys()])) {
    const found = findChangedField(old.get(key), now.get(key), `${place}.${key}`);
    if (found) return found;
  }
  return undefined;
}

function isBookkeeping(name: string | undefined): boolean {
  return BOOKKEEPING.test(splitName(name));
}
