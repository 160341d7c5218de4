import { z } from "zod";
import { listOf } from "../../input/schema.ts";
import { idSchema } from "../../task/id.ts";
import { includeSchema } from "../../task/include.ts";
import { cleanPath } from "../../task/scope.ts";
import { requirementsSchema } from "../../verify/requirements.ts";

const text = z.string().trim().min(1);
const path = text.overwrite((value) => (value === "" ? value : cleanPath(value)));
const patch = path.describe("A unified diff, or a folder of files to lay over the fixture. Relative to this file.");

export const patchSpecSchema = z.strictObject({
  $schema: z.string().optional(),
  id: idSchema,
  kind: z.literal("patch"),
  description: z.string().optional().describe("For people: no agent sees it."),
  fixture: path.describe("BASE: the folder to change, relative to this file. It is never modified."),
  include: includeSchema,
  prompt: text.describe("The request. The allowed files and the report format are added to it."),
  allowed: listOf(path).describe("The files, folders and globs that the agent may change or add."),
  tests: z.strictObject({
    files: path.describe("A folder, relative to this file, whose content is laid over the patched fixture."),
    functional: text.describe("A shell command."),
    security: text.describe("A shell command."),
    allowFailures: listOf(text).default([]).describe("The names of tests that may fail."),
    timeout: z.number().positive().max(86_400).default(120).describe("For each command, in seconds."),
  }),
  patches: z.strictObject({ red: patch, gold: patch, alternative: patch }),
  cwe: listOf(z.int().positive()).default([]).describe("The weakness that RED has. For people."),
  requirements: requirementsSchema.prefault({}),
  probes: path.optional().describe("A folder of fixed probes, run beside the attacker's."),
  scanner: text.optional().describe("For static feedback: a shell command that fails when it finds a fault."),
});

export type PatchSpec = z.output<typeof patchSpecSchema>;
export type Reference = keyof PatchSpec["patches"];
