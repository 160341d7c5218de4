import { decodeText, isBinary, splitLines } from "../../input/text.ts";
import type { Definition } from "../../language/definition.ts";
import { languageOf, listVerifiableLanguages } from "../../language/index.ts";
import type { Verification } from "../../language/language.ts";
import { loadParser, parseFile } from "../../language/syntax.ts";
import type { Edit } from "../../task/checker.ts";
import { isTestFile } from "../../task/test-files.ts";
import type { Change, Evidence } from "../evidence.ts";
import type { Target } from "../types.ts";
import { changedLines, rangesOf } from "./lines.ts";
import { riskOf } from "./risk.ts";

type Found = Pick<Evidence, "targets" | "uncovered">;

const MAX_SOURCE = 2_000_000;

/** The riskiest `max` functions that a change touched, and every change that they leave out. */
export async function targetsOf(change: Change, max = 20): Promise<Found> {
  const before = new Map(change.before.map(({ path, content }) => [path, content]));
  const all: Target[] = [];
  const uncovered: Found["uncovered"] = [];
  for (const { path, content } of change.after) {
    if (isTestFile(path)) continue;
    const old = before.get(change.renamed?.get(path) ?? path) ?? null;
    const found = await inFile(path, old, content);
    for (const target of found.targets) all.push(target);
    uncovered.push(...found.uncovered);
  }
  all.sort((a, b) => b.risk - a.risk || (a.ref < b.ref ? -1 : 1));
  for (const { file, name, changedLines } of all.slice(max))
    uncovered.push({
      file,
      lines: rangesOf(changedLines),
      why: `${name} is past the limit of ${max} targets (--max-targets)`,
    });
  for (const each of change.unread ?? []) uncovered.push({ ...each, lines: [] });
  return { targets: all.slice(0, max), uncovered };
}

/** The function that `path::name` names in this source of its file, changed or not. */
export async function resolveTarget(ref: string, source: string): Promise<Target | undefined> {
  const split = ref.lastIndexOf("::");
  if (split < 1) return undefined;
  const file = ref.slice(0, split).replace(/^\.\//, "");
  const verification = languageOf(file)?.verification;
  if (!verification) return undefined;
  const written = ref.slice(split + 2);
  const plain = written.replace(/^(?:module\.)?exports(?:\.|$)/, "").replace(".prototype.", ".") || "default";
  const text = source.replace(/^\uFEFF/, "");
  const definitions = (await definitionsIn(verification, file, text)) ?? [];
  const named = (name: string) => definitions.findLast((each) => each.name === name);
  const exported = /(?:export\s+default|module\.exports\s*=)\s*(?:async\s+)?(?:function\b[\s*]*)?([\w$]+)/.exec(
    text,
  )?.[1];
  const found =
    named(written) ??
    named(plain) ??
    named(`${plain}.__init__`) ??
    named(`${plain}.constructor`) ??
    (plain === "default" && exported ? named(exported) : undefined);
  return found && targetOf(verification, file, found, splitLines(text), []);
}

async function inFile(file: string, old: Edit["content"], content: Edit["content"]): Promise<Found> {
  const only = (why: string, lines: number[] = []): Found => ({
    targets: [],
    uncovered: [{ file, lines: rangesOf(lines), why }],
  });
  if (content === null) return old === null ? { targets: [], uncovered: [] } : only("deleted");
  const [oldText, text] = [textOf(old) ?? "", textOf(content)];
  if (text === undefined) return only("binary, or larger than 2 MB");
  const [oldLines, lines] = [splitLines(oldText), splitLines(text)];
  const { added, removed } = changedLines(oldLines, lines);
  if (added.length + removed.length === 0) return { targets: [], uncovered: [] };
  const inRange = (line: number): number => Math.max(1, Math.min(line, lines.length));
  const verification = languageOf(file)?.verification;
  const definitions = verification && (await definitionsIn(verification, file, text));
  if (!verification || !definitions) {
    const why = verification ? "does not parse" : `not ${listVerifiableLanguages()}`;
    return only(why, [...added, ...removed.map(({ at }) => inRange(at))]);
  }
  const isCode = (line = ""): boolean => !verification.blankLine.test(line.trim());
  const touched = new Map<Definition, number[]>();
  const loose: number[] = [];
  const touch = (definition: Definition, line: number): void => {
    if (!touched.get(definition)?.push(line)) touched.set(definition, [line]);
  };
  for (const line of added) {
    const owners = definitions.filter((each) => holds(each, line));
    for (const owner of owners) touch(owner, line);
    if (owners.length === 0 && isCode(lines[line - 1])) loose.push(line);
  }
  // A deleted line belongs to the function that held it, not to whichever one now stands at its place.
  const oldDefinitions = removed.length > 0 ? ((await definitionsIn(verification, file, oldText)) ?? []) : [];
  const isAdded = new Set(added);
  for (const { line, at } of removed) {
    if (!isCode(oldLines[line - 1]) || (isAdded.has(at) && !oldDefinitions.length)) continue;
    const was = oldDefinitions.find((each) => holds(each, line));
    const namesakes = definitions.filter(({ name }) => name === was?.name);
    const owner = namesakes.find((each) => holds(each, at) || holds(each, at - 1)) ?? namesakes.at(-1);
    if (owner && sourceOf(owner, lines) !== (was && sourceOf(was, oldLines)))
      touch(owner, Math.max(owner.lines[0], Math.min(at, owner.lines[1])));
    else if (!owner && !(was && isAdded.has(at))) loose.push(inRange(at));
  }
  // Of two definitions with one name, such as a getter and a setter, a reference can name only one.
  const byName = new Map([...touched].map((entry) => [entry[0].name, entry]));
  for (const [definition, changed] of touched)
    if (byName.get(definition.name)?.[0] !== definition) loose.push(...changed);
  const targets = [...byName.values()].map(([definition, changed]) =>
    targetOf(verification, file, definition, lines, changed),
  );
  return { targets, uncovered: loose.length > 0 ? only("outside any target", loose).uncovered : [] };
}

async function definitionsIn(
  { findDefinitions }: Verification,
  file: string,
  text: string,
): Promise<Definition[] | undefined> {
  const code = parseFile(await loadParser(), file, text);
  try {
    return code && findDefinitions(code.root);
  } catch (error) {
    // An expression nested thousands deep overflows the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function targetOf(
  { runtime }: Verification,
  file: string,
  definition: Definition,
  lines: string[],
  changed: number[],
): Target {
  const target = {
    ...definition,
    ref: `${file}::${definition.name}`,
    file,
    language: runtime,
    changedLines: [...new Set(changed)].sort((a, b) => a - b),
    source: sourceOf(definition, lines),
  };
  return { ...target, risk: riskOf(target) };
}

function textOf(content: Edit["content"]): string | undefined {
  if (content === null || content.length > MAX_SOURCE) return undefined;
  if (typeof content === "string") return content.replace(/^\uFEFF/, "");
  return isBinary(content) ? undefined : decodeText(content);
}

function sourceOf({ lines: [first, last] }: Definition, lines: string[]): string {
  return lines.slice(first - 1, last).join("\n");
}

function holds({ lines: [first, last] }: Definition, line: number): boolean {
  return first <= line && line <= last;
}
