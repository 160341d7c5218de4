import { z } from "zod";
import { positionSchema } from "./format.ts";

const text = z.string().nullish();
const index = z.int().nullish();
const textSchema = z.object({ text, markdown: text });
const messageStrings = z.record(z.string(), textSchema).nullish();
const messageSchema = textSchema.extend({ id: text, arguments: z.array(z.coerce.string()).nullish() });
const artifactLocationSchema = z.object({ uri: text, uriBaseId: text, index });
const regionSchema = z.object({ startLine: positionSchema, endLine: positionSchema, endColumn: positionSchema });

const ruleSchema = z.object({
  id: text,
  shortDescription: textSchema.nullish(),
  fullDescription: textSchema.nullish(),
  messageStrings,
  defaultConfiguration: z.object({ level: text }).nullish(),
});

const componentSchema = z.object({
  name: text,
  rules: z.array(ruleSchema).nullish(),
  globalMessageStrings: messageStrings,
});

const physicalLocationSchema = z.object({
  artifactLocation: artifactLocationSchema.nullish(),
  region: regionSchema.nullish(),
  contextRegion: regionSchema.nullish(),
});

const resultSchema = z.object({
  ruleId: text,
  ruleIndex: index,
  rule: z.object({ id: text, index, toolComponent: z.object({ name: text, index }).nullish() }).nullish(),
  kind: text,
  level: text,
  baselineState: text,
  message: messageSchema,
  analysisTarget: artifactLocationSchema.nullish(),
  locations: z.array(z.object({ physicalLocation: physicalLocationSchema.nullish() })).nullish(),
  suppressions: z.array(z.object({ status: text })).nullish(),
});

const invocationSchema = z.object({
  executionSuccessful: z.boolean().nullish(),
  toolExecutionNotifications: z.array(z.object({ level: text, message: messageSchema.nullish() })).nullish(),
});

const runSchema = z.object({
  tool: z.object({ driver: componentSchema.nullish(), extensions: z.array(componentSchema).nullish() }).nullish(),
  invocations: z.array(invocationSchema).nullish(),
  originalUriBaseIds: z.record(z.string(), artifactLocationSchema).nullish(),
  artifacts: z.array(z.object({ location: artifactLocationSchema.nullish() })).nullish(),
  results: z.array(resultSchema).nullish(),
});

/** The parts of a SARIF 2.1.0 log that findings are made from. */
export const sarifSchema = z.object({
  version: z
    .string()
    .regex(/^2\.1\b/, "only version 2.1.0 is read")
    .optional(),
  runs: z.array(runSchema).nullable(),
});

export type Run = z.output<typeof runSchema>;
export type Result = z.output<typeof resultSchema>;
export type ArtifactLocation = z.output<typeof artifactLocationSchema>;
