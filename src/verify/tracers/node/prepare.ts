import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../../input/error.ts";
import { stripTypes } from "../../../input/typescript/strip.ts";
import { loadParser, type Parse } from "../../../language/syntax.ts";
import type { TracerInput } from "../../trace.ts";
import { instrument } from "./instrument.ts";
import { commonJsPath, NEEDS_STRIPPING, type Prepared, preparedPath } from "./layout.ts";

/**
 * Fills `into`, which becomes `Order.stripped`. Every JavaScript target needs it, typed or not. It may be called again
 * with more targets, and does no work twice.
 */
export async function prepareNode(
  root: string,
  files: readonly string[],
  targets: readonly TracerInput["target"][],
  into: string,
): Promise<void> {
  const parse = await loadParser();
  mkdirSync(into, { recursive: true });
  for (const file of files) {
    if (!NEEDS_STRIPPING.test(file) || /\.d\.[cm]?ts$/.test(file) || existsSync(join(into, file))) continue;
    if (!lstatSync(join(root, file), { throwIfNoEntry: false })?.isFile()) continue;
    const source = readSource(join(root, file));
    save(join(into, file), strippedOrThrowing(source, file, false));
    save(commonJsPath(into, file), strippedOrThrowing(source, file, true));
  }
  for (const target of targets) {
    const path = preparedPath(into, target);
    if (!existsSync(path)) save(path, JSON.stringify(prepareTarget(parse, root, target)));
  }
}

function prepareTarget(parse: Parse, root: string, target: TracerInput["target"]): Prepared {
  try {
    const typed = NEEDS_STRIPPING.test(target.file);
    const written = readSource(join(root, target.file));
    const source = typed ? stripTypes(written, target.file) : written;
    const found = instrument(parse("JavaScript", source), source, target);
    if (!found) return { unresolved: `${target.file} has no function ${target.name} at line ${target.lines[0]}` };
    return typed ? { ...found, commonJs: stripTypes(found.source, target.file, true) } : found;
  } catch (error) {
    return { unresolved: `${target.file} cannot be read: ${messageOf(error)}` };
  }
}

/** A file that does not parse fails only the probes that load it. */
function strippedOrThrowing(source: string, file: string, commonJs: boolean): string {
  try {
    return stripTypes(source, file, commonJs);
  } catch (error) {
    return `throw new SyntaxError(${JSON.stringify(messageOf(error))});`;
  }
}

function readSource(path: string): string {
  return readFileSync(path, "utf8").replace(/^\uFEFF/, "");
}

function save(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
