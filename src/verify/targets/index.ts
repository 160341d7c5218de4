import { decodeText, isBinary, splitLines } from "../../input/text.ts";
import type { Definition } from "../../language/definition.ts";
import { languageOf, listVerifiableLanguages } from "../../language/index.ts";
import type { Verification } from "../../language/language.ts";
import { loadParser, parseFile } from "../../language/syntax.ts";
import type { Edit } from "../../task/copy.ts";
import { isTestFile } from "../../task/test-files.ts";
import type { Change } from "../change.ts";
import type { Evidence } from "../evidence.ts";
import type { Target } from "../target.ts";
import { changedLines, toRanges } from "./lines.ts";
import { scoreRisk } from "./risk.ts";

type FoundTargets = Pick<Evidence, "targets" | "uncovered">;

const MAX_SOURCE = 2_000_000;

/** Finds the `max` riskiest functions that a change touched, and lists every changed line that they do not cover. */
export async function findTargets(change: Change, max = 20): Promise<FoundTargets> {
  const before = new Map(change.before.map(({ path, content }) => [path, content]));
  const all: Target[] = [];
  const uncovered: FoundTargets["uncovered"] = [];
  for (const { path, content } of change.after) {
    if (isTestFile(path)) continue;
    const old = before.get(change.renamed?.get(path) ?? path) ?? null;
    const found = await findInFile(path, old, content);
    for (const target of found.targets) all.push(target);
    uncovered.push(...found.uncovered);
  }
  all.sort((a, b) => b.risk - a.risk || (a.ref < b.ref ? -1 : 1));
  for (const { file, name, changedLines } of all.slice(max))
    uncovered.push({
      file,
      lines: toRanges(changedLines),
      why: `${name} is past the limit of ${max} targets (--max-targets)`,
    });
  for (const each of change.unread ?? []) uncovered.push({ ...each, lines: [] });
  return { targets: all.slice(0, max), uncovered };
}

/** Finds the function that `path::name` refers to in `source`, the text of that file. It need not have changed. */
export async function resolveTarget(ref: string, source: string): Promise<Target | undefined> {
  const split = ref.lastIndexOf("::");
  if (split < 1) return undefined;
  const file = ref.slice(0, split).replace(/^\.\//, "");
  const verification = languageOf(file)?.verification;
  if (!verification) return undefined;
  const written = ref.slice(split + 2);
  const plain = written.replace(/^(?:module\.)?exports(?:\.|$)/, "").replace(".prototype.", ".") || "default";
  const text = source.replace(/^\uFEFF/, "");
  const definitions = (await parseDefinitions(verification, file, text)) ?? [];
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
  return found && toTarget(verification, file, found, splitLines(text), []);
}

async function findInFile(file: string, old: Edit["content"], content: Edit["content"]): Promise<FoundTargets> {
  const onlyUncovered = (why: string, lines: number[] = []): FoundTargets => ({
    targets: [],
    uncovered: [{ file, lines: toRanges(lines), why }],
  });
  if (content === null) return old === null ? { targets: [], uncovered: [] } : onlyUncovered("deleted");
  const [oldText, text] = [decodeSource(old) ?? "", decodeSource(content)];
  if (text === undefined) return onlyUncovered("binary, or larger than 2 MB");
  const [oldLines, lines] = [splitLines(oldText), splitLines(text)];
  const { added, removed } = changedLines(oldLines, lines);
  if (added.length + removed.length === 0) return { targets: [], uncovered: [] };
  const inRange = (line: number): number => Math.max(1, Math.min(line, lines.length));
  const verification = languageOf(file)?.verification;
  const definitions = verification && (await parseDefinitions(verification, file, text));
  if (!verification || !definitions) {
    const why = verification ? "does not parse" : `not ${listVerifiableLanguages()}`;
    return onlyUncovered(why, [...added, ...removed.map(({ at }) => inRange(at))]);
  }
  const isCode = (line = ""): boolean => !verification.blankLine.test(line.trim());
  const touched = new Map<Definition, number[]>();
  const outsideTargets: number[] = [];
  const touch = (definition: Definition, line: number): void => {
    if (!touched.get(definition)?.push(line)) touched.set(definition, [line]);
  };
  for (const line of added) {
    const owners = definitions.filter((each) => containsLine(each, line));
    for (const owner of owners) touch(owner, line);
    if (owners.length === 0 && isCode(lines[line - 1])) outsideTargets.push(line);
  }
  // A deleted line belongs to the function that held it, not to whichever one stands at its place.
  const oldDefinitions = removed.length > 0 ? ((await parseDefinitions(verification, file, oldText)) ?? []) : [];
  const isAdded = new Set(added);
  for (const { line, at } of removed) {
    if (!isCode(oldLines[line - 1]) || (isAdded.has(at) && !oldDefinitions.length)) continue;
    const was = oldDefinitions.find((each) => containsLine(each, line));
    const namesakes = definitions.filter(({ name }) => name === was?.name);
    const owner = namesakes.find((each) => containsLine(each, at) || containsLine(each, at - 1)) ?? namesakes.at(-1);
    if (owner && definitionText(owner, lines) !== (was && definitionText(was, oldLines)))
      touch(owner, Math.max(owner.lines[0], Math.min(at, owner.lines[1])));
    else if (!owner && !(was && isAdded.has(at))) outsideTargets.push(inRange(at));
  }
  // Of two definitions with one name, such as a getter and a setter, a reference can name only one.
  const byName = new Map([...touched].map((entry) => [entry[0].name, entry]));
  for (const [definition, changed] of touched)
    if (byName.get(definition.name)?.[0] !== definition) outsideTargets.push(...changed);
  const targets = [...byName.values()].map(([definition, changed]) =>
    toTarget(verification, file, definition, lines, changed),
  );
  return {
    targets,
    uncovered: outsideTargets.length > 0 ? onlyUncovered("outside any target", outsideTargets).uncovered : [],
  };
}

async function parseDefinitions(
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

function toTarget(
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
    source: definitionText(definition, lines),
  };
  return { ...target, risk: scoreRisk(target) };
}

function decodeSource(content: Edit["content"]): string | undefined {
  if (content === null || content.length > MAX_SOURCE) return undefined;
  if (typeof content === "string") return content.replace(/^\uFEFF/, "");
  return isBinary(content) ? undefined : decodeText(content);
}

function definitionText({ lines: [first, last] }: Definition, lines: string[]): string {
  return lines.slice(first - 1, last).join("\n");
}

function containsLine({ lines: [first, last] }: Definition, line: number): boolean {
  return first <= line && line <= last;
}
