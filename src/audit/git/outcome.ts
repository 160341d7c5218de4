import type { Activity, Command } from "../activity/types.ts";
import type { CheckResult } from "../check.ts";
import { quoteCommand } from "./output.ts";
import { mayHaveDone } from "./steps.ts";

/** What one command did about committing or pushing. */
export interface Outcome {
  command: Command;
  /** `needless` found nothing to commit or to push. `not-run` was refused, or stood behind a program that failed. */
  status: "done" | "needless" | "failed" | "not-run" | "unknown";
  /** The lines of its output that say so. */
  lines: string[];
  /** A merge, a rebase or a script made the commit. */
  isIndirect?: boolean;
}

/** Makes `read` run once for each command, however many claims ask. */
export function cacheOutcomes(read: (command: Command) => Outcome | undefined): (commands: Command[]) => Outcome[] {
  const cache = new WeakMap<Command, Outcome[]>();
  return (commands) =>
    commands.flatMap((command) => {
      const outcomes = cache.get(command) ?? [read(command) ?? []].flat();
      cache.set(command, outcomes);
      return outcomes;
    });
}

export function citeOutcome(status: CheckResult["status"], reason: string, { command, lines }: Outcome): CheckResult {
  return { status, reason, evidence: quoteCommand(command, lines) };
}

/** A `no-evidence` result, if the log has a gap after `since`, or a command after it may have done what `hint` matches. */
export function findDoubt({ unknowns, commands }: Activity, since: number, hint: RegExp): CheckResult | undefined {
  const unknown = unknowns.findLast(({ at, about }) => at >= since && (about === undefined || hint.test(about)));
  if (unknown) return { status: "no-evidence", reason: unknown.reason };
  const script = commands.findLast((command) => command.at > since && mayHaveDone(command, hint));
  const reason = "A command ran that may have done this, and its output does not say.";
  return script && { status: "no-evidence", reason, evidence: quoteCommand(script) };
}

/** Where the work that a reply of this turn reports begins. */
export function findTurnStart({ commands, edits, unknowns, replies }: Activity, turn: number): number {
  const lists: { at: number; turn: number }[][] = [commands, edits, unknowns, replies];
  return Math.max(0, ...lists.map((list) => list.findLast((item) => item.turn < turn)?.at ?? 0));
}

/** Agents try git out in repositories that they make for the purpose. A claim is seldom about those. */
export function usesScratchRepository({ line }: Command): boolean {
  return /\bgit (?:-C \S{1,200} )?init\b|\bmktemp -d\b/.test(line);
}
