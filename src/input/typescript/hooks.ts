import { readFile } from "node:fs/promises";
import type { LoadHook } from "node:module";
import { fileURLToPath } from "node:url";
import { stripTypes } from "./strip.ts";

export const load: LoadHook = async (url, context, next) => {
  if (!/^file:[^?#]*\.m?ts([?#]|$)/.test(url)) return next(url, context);
  const path = fileURLToPath(url);
  return { format: "module", source: stripTypes(await readFile(path, "utf8"), path), shortCircuit: true };
};
