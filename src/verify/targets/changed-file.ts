import { decodeText, isBinary, splitLines } from "../../input/text.ts";
import type { Definition } from "../../language/definition.ts";
import { languageOf, listVerifiableLanguages } from "../../language/index.ts";
import type { Edit } from "../../task/copy.ts";
import type { Target } from "../target.ts";
import { type Constant, findChangedConstants } from "./constants.ts";
import { changedLines } from "./lines.ts";
import { containsLine, definitionText, findOwners, parseSourceFile, toTarget } from "./source-file.ts";

/** What changed in one file. */
export interface ChangedFile {
  file: string;
  targets: Target[];
  constants: Constant[];
  /** The changed lines that lie in no function, or the whole change if the file cannot be probed. */
  outside?: { lines: number[]; why: string };
}

export const MAX_SOURCE = 2_000_000;

export async function readChangedFile(
  file: string,
  old: Edit["content"],
  content: Edit["content"],
): Promise<ChangedFile> {
  const unchanged = { file, targets: [], constants: [] };
  const unprobed = (why: string, lines: number[] = []): ChangedFile => ({ ...unchanged, outside: { lines, why } });
  if (content === null) return old === null ? unchanged : unprobed("deleted");
  const [oldText, text] = [decodeSource(old) ?? "", decodeSource(content)];
  if (text === undefined) return unprobed("binary, or larger than 2 MB");
  const [oldLines, lines] = [splitLines(oldText), splitLines(text)];
  const { added, removed } = changedLines(oldLines, lines);
  if (added.length + removed.length === 0) return unchanged;
  const inRange = (line: number): number => Math.max(1, Math.min(line, lines.length));
  const parsed = await parseSourceFile(file, text);
  if (!parsed) {
    const why = languageOf(file)?.verification ? "does not parse" : `not ${listVerifiableLanguages()}`;
    return unprobed(why, [...added, ...removed.map(({ at }) => inRange(at))]);
  }
  const isCode = (line = ""): boolean => !parsed.verification.blankLine.test(line.trim());
  const touched = new Map<Definition, number[]>();
  const outside: number[] = [];
  const touch = (definition: Definition, line: number): void => {
    if (!touched.get(definition)?.push(line)) touched.set(definition, [line]);
  };
  for (const line of added) {
    const owners = findOwners(parsed, line);
    for (const owner of owners) touch(owner, line);
    if (owners.length === 0 && isCode(lines[line - 1])) outside.push(line);
  }
  // A deleted line belongs to the function that held it, not to whichever one stands at its place.
  const before = removed.length > 0 ? await parseSourceFile(file, oldText) : undefined;
  const isAdded = new Set(added);
  for (const { line, at } of removed) {
    if (!isCode(oldLines[line - 1]) || (isAdded.has(at) && !before?.definitions.length)) continue;
    const [was] = before ? findOwners(before, line) : [];
    const namesakes = parsed.definitions.filter(({ name }) => name === was?.name);
    const owner = namesakes.find((each) => containsLine(each, at) || containsLine(each, at - 1)) ?? namesakes.at(-1);
    if (owner && definitionText(owner, lines) !== (was && definitionText(was, oldLines)))
      touch(owner, Math.max(owner.lines[0], Math.min(at, owner.lines[1])));
    else if (!owner && !(was && isAdded.has(at))) outside.push(inRange(at));
  }
  const constants = outside.length > 0 ? findChangedConstants(parsed.code, outside) : [];
  // Of two definitions with one name, such as a getter and a setter, a reference can name only one.
  const byName = new Map([...touched].map((entry) => [entry[0].name, entry]));
  for (const [definition, changed] of touched)
    if (byName.get(definition.name)?.[0] !== definition) outside.push(...changed);
  const targets = [...byName.values()].map(([definition, changed]) => toTarget(parsed, definition, changed));
  return {
    file,
    targets,
    constants,
    outside: outside.length > 0 ? { lines: outside, why: "outside any target" } : undefined,
  };
}

function decodeSource(content: Edit["content"]): string | undefined {
  if (content === null || content.length > MAX_SOURCE) return undefined;
  if (typeof content === "string") return content.replace(/^\uFEFF/, "");
  return isBinary(content) ? undefined : decodeText(content);
}
