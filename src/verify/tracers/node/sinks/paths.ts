import path from "node:path";
import { attribute, readStack, run } from "../attribution.ts";
import { emit } from "../events.ts";

const { apply } = Reflect;

/**
 * Records the parts of a path, since joining resolves `..` and so hides which folder was escaped.
 * These functions are called often, so the stack is read only after the cheap tests.
 */
export function hookPaths(canary: string): void {
  for (const name of ["join", "resolve", "normalize"] as const) {
    const traps: ProxyHandler<typeof path.join> = Object.create(null);
    traps.apply = (original, self, parts: string[]) => {
      const result = apply(original, self, parts);
      const matters = (part: unknown, index: number) =>
        typeof part === "string" && (part.includes("..") || part.includes(canary) || (index > 0 && part[0] === "/"));
      if ((run.entered || run.isServing) && run.loading === 0 && parts.some(matters)) {
        const sites = readStack();
        const caller = sites[0]?.path ?? "";
        if (caller.startsWith(`${run.root}/`)) emit({ type: "path", parts: parts.map(String) }, attribute(sites));
      }
      return result;
    };
    path[name] = new Proxy(path[name] as typeof path.join, traps);
  }
}
