export function pick(record: Record<string, unknown>, field: string): unknown {
  return new Function("r", `return r['${field}']`)(record);
}
