import { splitLines } from "../../input/text.ts";
import type { Definition } from "../../language/definition.ts";
import { languageOf } from "../../language/index.ts";
import type { Code, Verification } from "../../language/language.ts";
import { loadParser, parseFile } from "../../language/syntax.ts";
import type { Target } from "../target.ts";
import { readFlow } from "./flow.ts";
import { findRefusalLines } from "./refusals.ts";
import { scoreRisk } from "./risk.ts";
import { findFunctionNode } from "./statements.ts";

/** A file in a language that `verify` runs, with its functions. */
export interface SourceFile {
  file: string;
  code: Code;
  lines: string[];
  definitions: Definition[];
  verification: Verification;
}

/** Undefined if the file is in another language, or does not parse. */
export async function parseSourceFile(file: string, text: string): Promise<SourceFile | undefined> {
  const verification = languageOf(file)?.verification;
  const code = verification && parseFile(await loadParser(), file, text);
  if (!verification || !code) return undefined;
  try {
    return { file, code, lines: splitLines(text), definitions: verification.findDefinitions(code.root), verification };
  } catch (error) {
    // An expression nested thousands deep overflows the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Finds the function that `path::name` refers to in `source`, the text of that file. It need not have changed. */
export async function resolveTarget(ref: string, source: string): Promise<Target | undefined> {
  const split = ref.lastIndexOf("::");
  if (split < 1) return undefined;
  const text = source.replace(/^\uFEFF/, "");
  const parsed = await parseSourceFile(ref.slice(0, split).replace(/^\.\//, ""), text);
  if (!parsed) return undefined;
  const { definitions } = parsed;
  const written = ref.slice(split + 2);
  const plain = written.replace(/^(?:module\.)?exports(?:\.|$)/, "").replace(".prototype.", ".") || "default";
  const named = (name: string) => definitions.findLast((each) => each.name === name);
  const exported = /(?:export\s+default|module\.exports\s*=)\s*(?:async\s+)?(?:function\b[\s*]*)?([\w$]+)/.exec(
    text,
  )?.[1];
  const found =
    named(written) ??
    named(plain) ??
    definitions.findLast(({ form, lines }) => form === "nested" && written === `callback@${lines[0]}`) ??
    named(`${plain}.__init__`) ??
    named(`${plain}.constructor`) ??
    (plain === "default" && exported ? named(exported) : undefined);
  return found && toTarget(parsed, found, []);
}

export function toTarget(parsed: SourceFile, definition: Definition, changed: number[]): Target {
  const { file, code, lines, verification } = parsed;
  const target = {
    ...definition,
    ref: `${file}::${definition.name}`,
    file,
    language: verification.runtime,
    changedLines: [...new Set(changed)].sort((a, b) => a - b),
    source: definitionText(definition, lines),
  };
  const holder = changed.length > 0 ? findFunctionNode(code, definition) : undefined;
  const refusalLines = holder ? findRefusalLines(holder) : [];
  return { ...target, refusalLines, ...(holder && { flow: readFlow(holder) }), risk: scoreRisk(target) };
}

/** The functions that a line belongs to. A line of a handler is not also a line of the factory that defines it. */
export function findOwners({ definitions }: SourceFile, line: number): Definition[] {
  const holders = definitions.filter((each) => containsLine(each, line));
  const isInside = (inner: Definition, outer: Definition): boolean =>
    inner.lines[0] > outer.lines[0] || (inner.form === "nested" && inner.name.startsWith(`${outer.name}.`));
  return holders.filter((outer) => !holders.some((inner) => isInside(inner, outer)));
}

export function definitionText({ lines: [first, last] }: Definition, lines: string[]): string {
  return lines.slice(first - 1, last).join("\n");
}

export function containsLine({ lines: [first, last] }: Definition, line: number): boolean {
  return first <= line && line <= last;
}
