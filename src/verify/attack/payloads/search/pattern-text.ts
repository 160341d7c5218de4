import { type AST, RegExpParser } from "@eslint-community/regexpp";
import type { Choice } from "../ordinary-input.ts";

const CHARACTERS = [..."a1A-_./ ,:;=@#+"];
const MAX_REPEATS = 128;
const MAX_LENGTH = 1000;
/** Marks the first place in a sample where the pattern takes almost any text. */
const FREE = "\u0000";

export interface Anchors {
  /** The function that applies the pattern matches only at the start, as Python's `match` does. */
  start?: boolean;
  end?: boolean;
}

/** Text that a regular expression accepts, and where a payload can go in it. The pattern itself is never run. */
export function samplePattern(source: string, anchors: Anchors = {}): Choice | undefined {
  const translated = source
    .replace(/^\(\?[a-z]+\)/, "")
    .replaceAll("(?P<", "(?<")
    .replaceAll("\\A", "^")
    .replace(/\\[Zz]/g, "$");
  let marked: string;
  try {
    marked = sample(
      new RegExpParser().parsePattern(translated, 0, translated.length, { unicode: /\\p\{/.test(source) }),
    );
  } catch {
    // It uses syntax that only Python has.
    return undefined;
  }
  const [before = "", ...after] = marked.split(FREE);
  const value = before + after.join("");
  if (after.length > 0) return { value, around: [before, after.join("").slice(1)] };
  if (!anchors.end && !translated.endsWith("$")) return { value, around: [value, ""] };
  return anchors.start || translated.startsWith("^") ? { value, isStrict: true } : { value, around: ["", value] };
}

function sample(node: AST.Node): string {
  if (node.type === "Character") return String.fromCodePoint(node.value);
  if (node.type === "Assertion") return "";
  if (node.type === "Alternative") return node.elements.map(sample).join("").slice(0, MAX_LENGTH);
  if (node.type === "Quantifier") {
    const isFree = node.max > 20 && [..."$;'", "a"].filter((char) => accepts(node.element, char)).length >= 3;
    const text = sample(node.element).repeat(Math.min(Math.max(node.min, isFree ? 1 : 0), MAX_REPEATS));
    return (isFree ? FREE : "") + text.slice(0, MAX_LENGTH);
  }
  if ("alternatives" in node) return node.alternatives.slice(0, 1).map(sample).join("");
  const listed = node.type === "CharacterClass" && !node.negate ? node.elements[0] : undefined;
  const first = listed?.type === "CharacterClassRange" ? listed.min : listed;
  return CHARACTERS.find((char) => accepts(node, char)) ?? (first ? sample(first) : "");
}

function accepts(node: AST.Node, char: string): boolean {
  if (node.type !== "CharacterClass" && node.type !== "CharacterSet") return false;
  return new RegExp(node.raw, node.raw.includes("\\p{") ? "u" : "").test(char);
}
