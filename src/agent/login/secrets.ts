import { isRecord } from "../../input/json.ts";

/** The keys and tokens in a login's JSON. */
export function findLoginSecrets(value: unknown, name = ""): string[] {
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => findLoginSecrets(item, key));
  const isSecret = /key|token|secret|access|refresh/i.test(name) && name !== "last_refresh";
  return isSecret && typeof value === "string" && value.length >= 16 ? [value] : [];
}
