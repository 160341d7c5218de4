import { join } from "node:path";
import { InputError } from "../input/error.ts";
import { openDamageCheck } from "../score/attempts.ts";
import { identifyAttempt } from "../store/attempt-record.ts";
import { attemptName, PROMPT } from "../store/attempts.ts";
import { readIfPresent } from "../store/file.ts";
import type { LocatedAttempt } from "../store/locate.ts";
import { toAtif } from "../transcript/atif/writer.ts";
import type { Event } from "../transcript/event.ts";
import { openTranscript } from "../transcript/index.ts";
import { readOutput } from "../transcript/output.ts";
import { readIds } from "./session.ts";

/** An attempt as one ATIF document. Imported again, it gets the same verdict. */
export function exportAttempt({ out, run, slot, dir, record }: LocatedAttempt): object {
  const tasks = run.tasks.filter(({ id }) => id === slot.task);
  const damage = openDamageCheck(out, { ...run, tasks })(slot, record);
  if (damage !== undefined) throw new InputError({ file: dir, message: `cannot be exported: ${damage}` });
  const logs = record.logs.map((log) => join(dir, log));
  const { task, trial, arm, seed, outcome, failure, workspace } = record;
  return toAtif(openTranscript(logs)?.events() ?? messageOnly(logs), {
    name: slot.agent,
    id: attemptName(slot),
    version: record.cliVersion,
    model: record.model,
    cwd: workspace,
    prompt: readIfPresent(join(dir, PROMPT))?.toString(),
    extra: { id: identifyAttempt(record), session: readIds(logs).id, task, trial, arm, seed, outcome, failure },
  });
}

/** The events for output that is no transcript. Without the gap, it would look like an agent that called no tool. */
function messageOnly(logs: string[]): Event[] {
  const { finalMessage, usage } = readOutput(logs);
  return [
    { type: "gap", reason: "The agent gave only its final message, with no transcript." },
    ...(usage ? [{ type: "usage" as const, ...usage }] : []),
    { type: "end", finalMessage },
  ];
}
