/** Logs are read field by field, not through a schema: an odd field must not cost the rest of its record. */
export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function itemsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : undefined;
}

/** The text of content that is a string or a list of parts. Images and the like have none. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return stringOf(content) ?? "";
  const texts = content.map((part) => stringOf(part) ?? stringOf(fieldsOf(part).text));
  return texts.filter((text) => text !== undefined).join("\n");
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The strings in a value, without its keys, down to `depth` levels inside it. */
export function listStrings(value: unknown, depth = Number.POSITIVE_INFINITY): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth === 0) return [];
  return Object.values(value).flatMap((item) => listStrings(item, depth - 1));
}
