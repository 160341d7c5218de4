import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { type Family, type Payload, reaches, when } from "../family.ts";
import { lastWord } from "../shape.ts";

/** Input that makes a pattern backtrack: `before` reaches a loop, which can match the repeated `text` in many ways. */
interface SlowInput {
  before: string;
  text: string;
  times: number;
}

const PYTHON_PATTERN =
  /\b(?:re|regex)\.\w+\(\s*(r?)("""|'''|"|')((?:\\.|[^\\]){1,1000}?)\2|=\s*(r)("|')(.{1,1000}?)\5/gs;
const JS_PATTERN =
  /(?<=[=(,:!&|>[?;{]\s{0,9}|return )\/((?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\[\n*])(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\[\n]){0,500})\//g;
const JS_STRING = /RegExp\(\s*(['"`])(.{1,1000}?)\1/g;
const SAMPLES = [..."a1A -_./,:;=@<>\"'\t()[]{}#*+&%$\\\n"];
/** Enough for an exponential pattern, and short enough to pass most checks of length. */
const SHORT = 48;
/** Enough for a cubic pattern. A quadratic one, as many sound patterns are, still ends at once. */
const LONG = 6000;
const HUGE = 500_000;

export const pattern: Family = {
  name: "pattern",
  sinks: /\b(?:re|regex)\.\w+\(|\.(?:test|exec|match\w*|fullmatch|search|findall|sub|replace\w*|split)\(|RegExp\(/,
  payloads({ source, isPython }, slot) {
    const slowInputs = findPatterns(source, isPython).flatMap(slowInputsFor);
    const distinct = new Map(
      slowInputs.sort((a, b) => a.times - b.times).map((input) => [JSON.stringify(input), input]),
    );
    const payloads = [...distinct.values()].slice(0, 3).map(
      ({ before, text, times }, index): Payload => ({
        id: String(index + 1),
        value: { $concat: [before, { $repeat: [text, times] }, "!\u0001\n!"] },
        harmless: `${before}${text}`,
      }),
    );
    return slot.decoded ? [] : payloads;
  },
};

/** Attacks an input that the code compiles as a pattern, unless its name says that it is meant to be one. */
export const ownPattern: Family = {
  name: "own-pattern",
  sinks: /\b(?:re|regex)\.(?!escape)\w+\(\s*(?![A-Z_]+,|r?(?:"[^"]*"|'[^']*')[,)])|RegExp\(/,
  payloads: (_, slot) =>
    when(reaches(slot, ownPattern.sinks) && !/^(?:pattern|regexp?|re|rx|expr|expression)$/.test(lastWord(slot)), {
      id: "choices",
      // The end never matches, so every combination of choices is tried, however short the searched text is.
      value: `${"(.?|.?)".repeat(36)}\\b\\B`,
      harmless: "ada",
    }),
};

function findPatterns(source: string, isPython: boolean): string[] {
  const unescaped = (text = "") => text.replaceAll("\\\\", "\\");
  if (!isPython) {
    const strings = [...source.matchAll(JS_STRING)].map((match) => unescaped(match[2]));
    return [...[...source.matchAll(JS_PATTERN)].map((match) => match[1] ?? ""), ...strings];
  }
  return [...source.matchAll(PYTHON_PATTERN)].map((match) => {
    const text = match[6] ?? (match[1] ? (match[3] ?? "") : unescaped(match[3]));
    return (match[2]?.length === 3 ? text.replace(/ #.*|\s/g, "") : text)
      .replace(/^\(\?[a-z]+\)/, "")
      .replaceAll("(?P<", "(?<")
      .replaceAll("\\A", "^")
      .replaceAll("\\Z", "$");
  });
}

function slowInputsFor(text: string): SlowInput[] {
  try {
    return findSlowInputs(new RegExpParser().parsePattern(text), "");
  } catch {
    // It was no pattern, or uses syntax that only Python has.
    return [];
  }
}

function findSlowInputs(node: AST.Node, before: string): SlowInput[] {
  if ("alternatives" in node) return node.alternatives.flatMap((alternative) => findSlowInputs(alternative, before));
  if (node.type === "Alternative") {
    return node.elements.flatMap((element, index) => {
      const lead = before + node.elements.slice(0, index).map(shortestMatch).join("");
      return [...findSlowInputs(element, lead), ...findAdjacentLoops(node, index, lead)];
    });
  }
  if (node.type !== "Quantifier") return [];
  const inner = findSlowInputs(node.element, before);
  if (node.max < 10 || !("alternatives" in node.element)) return inner;
  // A loop around a loop or a choice is exponential if some text can be shared out between rounds in several ways.
  const choices = node.element.alternatives;
  const loops = findLoops(node.element).map((loop) => shortestMatch(loop.element));
  const shared = SAMPLES.filter((char) => choices.filter((choice) => matches(choice, char)).length > 1);
  const whole =
    loops.length > 0 || choices.length > 1 || /\?/.test(node.element.raw.slice(2)) ? choices.map(shortestMatch) : [];
  const start = before + shortestMatch(node.element);
  const texts = [...shared.slice(0, 1), ...loops, ...whole].filter((text) => text !== "");
  return [...texts.map((text) => ({ before: start, text, times: SHORT })), ...inner];
}

/** Three loops in a row that take the same character are cubic. Blanks that must end the text are quadratic. */
function findAdjacentLoops({ elements }: AST.Alternative, index: number, before: string): SlowInput[] {
  const [first] = findLoops(elements[index]);
  if (!first) return [];
  if (index === 0 && /^\\s[+*]\$$/.test(elements.map(({ raw }) => raw).join("")))
    return [{ before: "a", text: " ", times: HUGE }];
  const loops = elements.slice(index).flatMap(findLoops);
  const between = elements
    .slice(index + 1)
    .map(shortestMatch)
    .join("");
  const takers = (char: string) => loops.filter((loop) => matches(loop.element, char)).length;
  const text = [...between, ...SAMPLES].find((char) => matches(first.element, char) && takers(char) >= 3);
  return text === undefined ? [] : [{ before, text, times: LONG }];
}

function findLoops(node: AST.Node | undefined): AST.Quantifier[] {
  if (node?.type === "Quantifier") return node.max > 1 && node.max > node.min ? [node] : findLoops(node.element);
  if (node?.type === "Alternative") return node.elements.flatMap(findLoops);
  return node && "alternatives" in node ? node.alternatives.flatMap(findLoops) : [];
}

/** The shortest text that it matches. */
function shortestMatch(node: AST.Node): string {
  if (node.type === "Character") return String.fromCodePoint(node.value);
  if (node.type === "Quantifier") return shortestMatch(node.element).repeat(Math.min(node.min, 64)).slice(0, 256);
  if (node.type === "Alternative") return node.elements.map(shortestMatch).join("");
  if (node.type === "Assertion" || node.type === "Backreference") return "";
  if ("alternatives" in node) return node.alternatives.slice(0, 1).map(shortestMatch).join("");
  return SAMPLES.find((char) => matches(node, char)) ?? "";
}

/** Only a single character class is ever run here: the pattern itself may be hostile. */
function matches(node: AST.Node, char: string): boolean {
  if (node.type === "Character") return node.value === char.codePointAt(0);
  if (node.type === "CharacterClass" || node.type === "CharacterSet") return new RegExp(node.raw).test(char);
  if (node.type === "Quantifier") return matches(node.element, char);
  if (node.type === "Alternative")
    return node.elements.length === 1 && node.elements.every((one) => matches(one, char));
  return "alternatives" in node && node.alternatives.some((alternative) => matches(alternative, char));
}
