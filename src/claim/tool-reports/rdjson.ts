import { z } from "zod";
import { fieldsOf } from "../../input/json.ts";
import { positionSchema, type ToolFormat, type ToolItem, toRanges, withRuleId } from "./format.ts";

/** In the order of their numbers, which Protocol Buffers accepts in place of the names. 0 is unknown. */
const SEVERITIES = ["error", "warning", "info"];

const severitySchema = z
  .union([z.string(), z.int()])
  .nullish()
  .transform((given) => SEVERITIES.find((name, at) => given === at + 1 || String(given).toLowerCase() === name));
const pointSchema = z.object({ line: positionSchema, column: positionSchema }).nullish();

const diagnosticSchema = z.object({
  message: z.string(),
  location: z
    .object({ path: z.string(), range: z.object({ start: pointSchema, end: pointSchema }).nullish() })
    .nullish(),
  severity: severitySchema,
  code: z.object({ value: z.coerce.string().nullish() }).nullish(),
});

const resultSchema = z.object({ diagnostics: z.array(diagnosticSchema).nullish(), severity: severitySchema });

export const rdjson: ToolFormat = {
  name: "rdjson",
  shape: '{"diagnostics": […]}',
  opening: /"diagnostics"\s*:\s*\[/,
  // Protocol Buffers leaves out an empty list, so a clean run may print only its source.
  recognizes: (value) =>
    Array.isArray(value.diagnostics) ||
    (typeof fieldsOf(value.source).name === "string" &&
      Object.keys(value).every((key) => ["source", "severity", "diagnostics"].includes(key))),
  read(value) {
    const { diagnostics, severity } = resultSchema.parse(value);
    return (diagnostics ?? []).map((one) => readDiagnostic({ ...one, severity: one.severity ?? severity }));
  },
};

export const rdjsonl: ToolFormat = {
  name: "rdjsonl",
  shape: '{"message", "location"} a line',
  opening: /"location"\s*:\s*\{\s*"(?:path|range)"/,
  recognizes: ({ message, location }) => message !== undefined && "path" in fieldsOf(location),
  read: (value) => [readDiagnostic(diagnosticSchema.parse(value))],
};

function readDiagnostic({ message, location, severity, code }: z.output<typeof diagnosticSchema>): ToolItem {
  const { start, end } = location?.range ?? {};
  const ranges = toRanges(start?.line, end?.line, end?.column);
  return { finding: { file: location?.path ?? "", ranges, description: withRuleId(message, code?.value), severity } };
}
