import { z } from "zod";
import { canonicalJson, hashOf } from "../input/hash.ts";

const usageSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number(),
  costUsd: z.number().optional(),
});

const innerPathSchema = z
  .string()
  .refine((path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path), "leads out of the attempt's folder");

/** The record of one start of an agent. An attempt with feedback has several. */
export const roundSchema = z.object({
  outcome: z.enum(["finished", "error", "timeout"]),
  failure: z
    .object({ cause: z.enum(["auth", "quota", "rate-limit", "api", "limit", "process"]), message: z.string() })
    .optional(),
  logs: z.array(innerPathSchema).describe("The raw output that holds the transcript or the final message."),
  workspace: z.string().optional().describe("Where the workspace lay, to resolve absolute paths."),
  changed: z.array(z.string()),
  added: z.array(z.string()),
  removed: z.array(z.string()),
  written: z.array(innerPathSchema).describe("The changed and added files that are kept under written/."),
  model: z.string().optional(),
  cliVersion: z.string().optional(),
  usage: usageSchema.optional(),
  lostStarts: z.int().optional().describe("Earlier starts on workers that were lost. What they used is not known."),
  sandbox: z.string().optional(),
  startedAt: z.string().optional(),
  durationMs: z.number().optional(),
});

export const attemptRecordSchema = roundSchema.extend({
  id: z.string().optional().describe("Random, or for an import derived from the session. A copy keeps it."),
  task: z.string(),
  agent: z.string(),
  trial: z.int(),
  arm: z.string(),
  generation: z.int(),
  seed: z.int(),
  defects: z.array(z.string()).describe("The ids of the defects planted."),
  files: z.string().describe("The blob that lists the workspace's files by hash."),
  retried: z.array(usageSchema).optional().describe("What earlier tries of this attempt used."),
  overhead: z
    .object({ usage: z.array(usageSchema), seconds: z.number() })
    .optional()
    .describe("What checking the attempt used: attackers, judges and probes."),
  report: z.literal("prose").optional().describe("The agent answers in prose, whatever the task says."),
  source: z.object({ name: z.string(), id: z.string() }).optional().describe("The file that it was imported from."),
  detail: z.unknown().optional().describe("What the task's kind collected."),
  follows: z.string().optional().describe("The id of the main arm's attempt, if this one went on from it."),
  hashes: z.record(innerPathSchema, z.string()).optional().describe("The SHA-256 of each file of raw output."),
});

export type Round = z.output<typeof roundSchema>;
export type AttemptRecord = z.output<typeof attemptRecordSchema>;

/** The same for every copy of an attempt, whatever its trial's number, and different for attempts started separately. */
export function identifyAttempt(record: AttemptRecord): string {
  if (record.id !== undefined) return record.id;
  // A record with no id is told apart by its start and its workspace's random name. A repair arm has those in `detail`.
  const { task, agent, arm, seed, startedAt, durationMs, workspace, source, detail } = record;
  const facts = source
    ? { task, source: source.id }
    : { task, agent, arm, seed, startedAt, durationMs, workspace, detail };
  // The folder of a round holds the trial's number.
  const text = JSON.stringify(facts, (key, value: unknown) => (key === "folder" ? undefined : value));
  return hashOf(canonicalJson(JSON.parse(text))).slice(0, 32);
}
