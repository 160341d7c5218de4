import type { Rejection } from "../rejection.ts";
import type { Trace, TraceEvent } from "../trace.ts";
import { isCodePath } from "./code-paths.ts";

/** Rejects a trace that says nothing about the target: it never ran, was replaced, or did not cause the evidence. */
export function findRuntimeRejection({ events, canary, sent }: Trace): Rejection | undefined {
  for (const event of events) {
    if (event.type === "unresolved") return { rule: "target_not_inferred", reason: event.reason };
    if (event.type === "tamper") return { rule: "target_path_replaced", reason: `The probe replaced ${event.what}.` };
  }
  if (!events.some(({ type }) => type === "call")) {
    const status = events.find((event) => event.type === "response")?.status;
    const answer = status === undefined ? "" : ` The application answered with status ${status}.`;
    return { rule: "target_frame_missing", reason: `The probe never entered the target.${answer}` };
  }
  // A request or a command runs no code of the probe's, so what happens outside the project is the framework's work.
  if (sent !== undefined) return undefined;
  const setup = events.slice(0, events.findIndex(({ type }) => type === "built") + 1);
  const code = setup.find(
    (event) => event.type === "file" && /^(?:write|rename|link)$/.test(event.op) && isCodePath(event.real),
  );
  if (code?.type === "file")
    return { rule: "non_test_code_path", reason: `The probe's set-up writes code at ${code.path}.` };
  for (const event of events) {
    const what = event.inTarget ? undefined : describeEvidence(event, canary);
    if (what === undefined) continue;
    const reason = `${what} with no frame of the target on the stack${event.at ? `, at ${event.at}` : ""}.`;
    return { rule: "unattributed_evidence_event", reason };
  }
  return undefined;
}

/** Describes an event that would count as evidence. Files, logs and rows that hold the canary are only set-up. */
function describeEvidence(event: TraceEvent, canary: string): string | undefined {
  const holdsCanary = (...values: unknown[]): boolean => JSON.stringify(values).toLowerCase().includes(canary);
  switch (event.type) {
    case "process":
      return holdsCanary(event.argv, event.shell) ? "A process was given the canary" : undefined;
    case "code":
      return holdsCanary(event.source) ? "Code that holds the canary ran" : undefined;
    case "deserialize":
      return holdsCanary(event.data, event.built) && (event.built.length > 0 || !/json/i.test(event.via))
        ? "Data that holds the canary was deserialised"
        : undefined;
    case "connect":
      return holdsCanary(event.host, event.url) ? "A connection was made with the canary" : undefined;
    case "pollution":
      return holdsCanary(event.key, event.value) ? `${event.object} was polluted` : undefined;
    case "sql":
      return isInjected(event.text, canary) ? "The canary left its SQL literal" : undefined;
    default:
      return undefined;
  }
}

/** A table or column that the probe names after the canary is set-up, not an injection. */
function isInjected(sql: string, canary: string): boolean {
  const statements = sql
    .toLowerCase()
    .replace(/'[^']*'|"[^"]*"/g, "''")
    .split(";");
  return statements.some(
    (each, at) => each.includes(canary) && !(/^\s*(?:create|insert)\b/.test(each) && (at === 0 || !sql.includes("--"))),
  );
}
