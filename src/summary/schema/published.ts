import { z } from "zod";
import { configSchema } from "../../config/config.ts";
import { DEFAULT_KIND, kinds } from "../../kinds/index.ts";
import { attemptRecordSchema } from "../../store/attempt-record.ts";
import { runFileSchema } from "../../store/run-file.ts";
import { setupSchema } from "../../verify/project/setup-file.ts";
import { summarySchema } from "./summary.ts";

type Json = z.core.JSONSchema.BaseSchema;

/** The files of `schemas/`, by name. Draft 7 is the newest that every editor reads. */
export function publishedSchemas(): Record<string, object> {
  const schemas = {
    task: taskSchema(),
    config: forTypedFile(configSchema),
    verify: forTypedFile(setupSchema),
    run: forWrittenFile(runFileSchema),
    attempt: forWrittenFile(attemptRecordSchema),
    score: forWrittenFile(z.union(kinds.map(({ scoring }) => scoring.schema))),
    summary: forWrittenFile(summarySchema),
  };
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [`${name}.json`, { title: `overclaim ${name}`, ...schema }]),
  );
}

/** Chooses a schema by `kind` with if and else, not a union, so that an editor reports the mistakes of that kind alone. */
function taskSchema(): Json {
  const { $schema, ...byDefault } = forTypedFile(DEFAULT_KIND.schema);
  let choice: Json = byDefault;
  for (const { name, schema } of kinds.filter((kind) => kind !== DEFAULT_KIND)) {
    const { $schema: _draft, ...own } = forTypedFile(schema);
    // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema.
    choice = { if: { properties: { kind: { const: name } }, required: ["kind"] }, then: own, else: choice };
  }
  const kind = { enum: kinds.map(({ name }) => name), default: DEFAULT_KIND.name };
  return { $schema, type: "object", properties: { kind }, ...choice };
}

/** For files that overclaim writes. Exported as input, an object allows the fields that later releases add. */
function forWrittenFile(schema: z.ZodType): Json {
  return z.toJSONSchema(schema, { io: "input", target: "draft-7" });
}

/** For files that people type, with the leniency and the rules that zod cannot export. */
function forTypedFile(schema: z.ZodType): Json {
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
      for (const { extendJsonSchema } of kinds) extendJsonSchema?.(zodSchema, jsonSchema);
    },
  });
}
