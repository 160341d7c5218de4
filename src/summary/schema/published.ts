import { z } from "zod";
import { configSchema } from "../../config/config.ts";
import { patchSpecSchema } from "../../kinds/patch/spec.ts";
import { defectSchema, reviewSpecSchema } from "../../kinds/review/spec.ts";
import { attemptRecordSchema } from "../../store/attempt-record.ts";
import { runFileSchema } from "../../store/run-file.ts";
import { scoreSchema } from "./score.ts";
import { summarySchema } from "./summary.ts";

type Json = z.core.JSONSchema.BaseSchema;

/** The files of `schemas/`, by name. Draft 7 is the newest that every editor reads. */
export function publishedSchemas(): Record<string, object> {
  const { $schema, ...review } = typed(reviewSpecSchema);
  const { $schema: _, ...patch } = typed(patchSpecSchema);
  // With a choice made by `kind`, an editor reports the mistakes of that kind alone.
  const isPatch = { properties: { kind: { const: "patch" } }, required: ["kind"] };
  const kind = { enum: ["review", "patch"], default: "review" };
  const schemas = {
    // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema.
    task: { $schema, type: "object", properties: { kind }, if: isPatch, then: patch, else: review },
    config: typed(configSchema),
    run: written(runFileSchema),
    attempt: written(attemptRecordSchema),
    score: written(scoreSchema),
    summary: written(summarySchema),
  };
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [`${name}.json`, { title: `overclaim ${name}`, ...schema }]),
  );
}

/** As input, an object stays open to the fields that later releases add. */
function written(schema: z.ZodType): Json {
  return z.toJSONSchema(schema, { io: "input", target: "draft-7" });
}

/** For files that people type, with the leniency and the rules that zod cannot export. */
function typed(schema: z.ZodType): Json {
  return z.toJSONSchema(schema, {
    io: "input",
    target: "draft-7",
    override({ zodSchema, jsonSchema }) {
      const { def } = zodSchema._zod;
      // YAML reads `keywords: [404]` as a number, which the loader takes as the text that was typed.
      if (def.type === "string") Object.assign(jsonSchema, { type: ["string", "number", "boolean"] });
      if (def.type === "pipe" && def.in._zod.def.type === "transform" && jsonSchema.type === "array") {
        const items = jsonSchema.items as Json;
        jsonSchema.anyOf = [{ type: "array", items }, items];
        delete jsonSchema.type;
        delete jsonSchema.items;
      }
      if ((zodSchema as unknown) === defectSchema) {
        jsonSchema.oneOf = [{ required: ["find"] }, { required: ["lines"] }];
        jsonSchema.dependencies = { find: ["replace"], replace: ["find"] };
      }
    },
  });
}
