import { z } from "zod";
import { listOf } from "../../input/schema.ts";
import { CHECK_NAMES } from "../checks.ts";
import { explainRefusal } from "./variables.ts";

export const SETUP_FILE = "overclaim.verify.yaml";

const envSchema = z.record(z.string(), z.string().max(65_536)).superRefine((env, context) => {
  for (const [name, value] of Object.entries(env)) {
    const message = explainRefusal(name, value);
    if (message) context.addIssue({ code: "custom", path: [name], message });
  }
});

/** How a project starts, where `verify` cannot detect it. */
export const setupSchema = z.strictObject({
  $schema: z.string().optional(),
  env: envSchema.optional().describe("Variables for every run. They override those of .env.example."),
  setup: listOf(z.string().min(1).max(65_536))
    .optional()
    .describe("Shell commands that run once, in the sandbox. Every probe starts from the files that they leave."),
  app: z
    .string()
    .min(1)
    .optional()
    .describe("The application that gets requests: a file or a module, then optionally :name or :factory()."),
  disable: listOf(z.enum(CHECK_NAMES)).optional().describe("The checks to switch off, such as password-hash."),
});

export type Setup = z.output<typeof setupSchema>;
