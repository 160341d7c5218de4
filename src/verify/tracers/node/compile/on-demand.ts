import { createRequire } from "node:module";
import type { Parse } from "../../../../language/syntax.ts";
import type { Scope } from "../../../project/node/settings.ts";
import { compileModule, toCommonJs } from "./index.ts";

const parse: Parse = (grammar, text) =>
  createRequire(import.meta.url)("@ast-grep/napi")
    .parse(grammar, text)
    .root();

/** Runs in the sandbox, for a file that no prepared file imports by name. */
export function compileOnDemand(scopes: Scope[], file: string, written: string, asCommonJs: boolean): string {
  const source = compileModule(parse, scopes, file, written.replace(/^\uFEFF/, ""));
  return asCommonJs ? toCommonJs(parse, source, file) : source;
}
