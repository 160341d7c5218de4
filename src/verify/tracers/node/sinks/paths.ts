import path from "node:path";
import { emit } from "../events.ts";
import { run, stack, whereOf } from "../where.ts";

const { apply } = Reflect;

/** Joining drops `..`, and with it the folder that was left. These are called often, so the stack is read last. */
export function hookPaths(canary: string): void {
  for (const name of ["join", "resolve", "normalize"] as const) {
    const traps: ProxyHandler<typeof path.join> = Object.create(null);
    traps.apply = (original, self, parts: string[]) => {
      const result = apply(original, self, parts);
      const matters = (part: unknown, index: number) =>
        typeof part === "string" && (part.includes("..") || part.includes(canary) || (index > 0 && part[0] === "/"));
      if (run.entered && run.loading === 0 && parts.some(matters)) {
        const sites = stack();
        const caller = sites[0]?.path ?? "";
        if (caller.startsWith(`${run.root}/`)) emit({ type: "path", parts: parts.map(String) }, whereOf(sites));
      }
      return result;
    };
    path[name] = new Proxy(path[name] as typeof path.join, traps);
  }
}
