import type { Target } from "../../target.ts";
import type { Trace, Value } from "../../trace.ts";
import { targetEvents } from "../detector.ts";
import { fieldOf, splitName, textOf } from "./calls.ts";

/** The words that say what the code is for: the target's name, and the last part of the path that was requested. */
export function describePurpose(trace: Trace, target?: Target): string {
  const path = textOf(fieldOf(trace.sent, "path")) ?? "";
  const last = path.split("/").findLast((part) => /^[\w-]+$/.test(part));
  return splitName(`${target?.name.split(".").at(-1) ?? ""} ${last ?? ""}`);
}

/** The line at which an event arose, if it lies in the target. */
export function readSourceLine(at: string | undefined, target?: Target): string {
  if (!target || !at?.startsWith(`${target.file}:`)) return "";
  return target.source.split("\n")[Number(at.slice(target.file.length + 1)) - target.lines[0]] ?? "";
}

/** Whether the probe itself gave one of these values, so that the choice was not the target's. */
export function wasGiven(trace: Trace, target: Target | undefined, ...values: string[]): boolean {
  const given = trace.sent ?? targetEvents(trace, "call").flatMap(({ args }) => args);
  const defaults = target?.parameters.map((parameter) => String(Number(parameter.default))) ?? [];
  return !values.some((value) => defaults.includes(value)) && listLeaves(given).some((leaf) => values.includes(leaf));
}

function listLeaves(value: Value): string[] {
  return value !== null && typeof value === "object" ? Object.values(value).flatMap(listLeaves) : [String(value)];
}
