import type { RouteField } from "../../../request.ts";

export interface RoutePath {
  /** With `{name}` for each parameter. */
  path: string;
  fields: RouteField[];
}

const GROUP = String.raw`\((?:[^()]|\([^()]*\))*\)`;
const PARAMETER = new RegExp(String.raw`\\(.)|::|:(\w+)(${GROUP})?[?*+]?|\*(\w*)|(${GROUP})\??|[{}?]`, "g");

/** Reads a path as Express 4, Express 5 or Fastify writes it. Its optional parts are kept. */
export function parseRoutePath(written: unknown): RoutePath {
  const fields: RouteField[] = [];
  let unnamed = 0;
  const text = written instanceof RegExp ? simplifyPattern(written.source) : String(written);
  const path = text.replace(PARAMETER, (all, escaped, name, pattern, wildcard, group) => {
    if (escaped !== undefined || all === "::") return escaped ?? ":";
    if (all.length === 1 && all !== "*") return "";
    const key: string = name || wildcard || String(unnamed++);
    const constraint: string | undefined = pattern ?? group;
    const schema = constraint && constraint !== "(*)" ? { type: "string", pattern: `^${constraint}$` } : {};
    fields.push({ in: "params", name: key, required: true, schema });
    return `{${key}}`;
  });
  return { path, fields };
}

export function joinRoutePaths(outer: RoutePath, inner: RoutePath): RoutePath {
  const [start, end] = [outer.path.replace(/\/$/, ""), inner.path.replace(/^\//, "")];
  return { path: end === "" ? start || "/" : `${start}/${end}`, fields: [...outer.fields, ...inner.fields] };
}

/** Whether what is mounted at `mount` sees the requests for `path`. */
export function isUnder(path: string, mount: string): boolean {
  const parts = path.split("/");
  return mount.split("/").every((part, n) => part === "" || part === parts[n] || part.startsWith("{"));
}

function simplifyPattern(source: string): string {
  return source.replace(/^\^|\$$/g, "").replace(/(?<![(\\])\.[*+]/g, "*");
}
