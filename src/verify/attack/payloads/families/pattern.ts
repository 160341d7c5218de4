import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { type Family, type Payload, reaches, when } from "../family.ts";
import { lastWord } from "../shape.ts";

/** Text that leads up to a loop of a pattern, and text that the loop can match in more than one way. */
interface Pump {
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
  cue: /\b(?:re|regex)\.\w+\(|\.(?:test|exec|match\w*|fullmatch|search|findall|sub|replace\w*|split)\(|RegExp\(/,
  payloads({ source, isPython }, slot) {
    const pumps = patternsIn(source, isPython).flatMap(pumpsOf);
    const distinct = new Map(pumps.sort((a, b) => a.times - b.times).map((pump) => [JSON.stringify(pump), pump]));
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

/** Text that the code compiles as a pattern, though its name does not say that it is one. */
export const ownPattern: Family = {
  name: "own-pattern",
  cue: /\b(?:re|regex)\.(?!escape)\w+\(\s*(?![A-Z_]+,|r?(?:"[^"]*"|'[^']*')[,)])|RegExp\(/,
  payloads: (_, slot) =>
    when(reaches(slot, ownPattern.cue) && !/^(?:pattern|regexp?|re|rx|expr|expression)$/.test(lastWord(slot)), {
      id: "choices",
      // Every choice is tried before the end fails, however short the text that is searched.
      value: `${"(.?|.?)".repeat(36)}\\b\\B`,
      harmless: "ada",
    }),
};

function patternsIn(source: string, isPython: boolean): string[] {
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

function pumpsOf(text: string): Pump[] {
  try {
    return pumpsIn(new RegExpParser().parsePattern(text), "");
  } catch {
    // It was no pattern, or uses syntax that only Python has.
    return [];
  }
}

function pumpsIn(node: AST.Node, before: string): Pump[] {
  if ("alternatives" in node) return node.alternatives.flatMap((alternative) => pumpsIn(alternative, before));
  if (node.type === "Alternative") {
    return node.elements.flatMap((element, index) => {
      const lead = before + node.elements.slice(0, index).map(sampleOf).join("");
      return [...pumpsIn(element, lead), ...slowRuns(node, index, lead)];
    });
  }
  if (node.type !== "Quantifier") return [];
  const inner = pumpsIn(node.element, before);
  if (node.max < 10 || !("alternatives" in node.element)) return inner;
  // A loop around a loop or a choice is exponential if some text can be shared out between rounds in several ways.
  const choices = node.element.alternatives;
  const loops = loopsIn(node.element).map((loop) => sampleOf(loop.element));
  const shared = SAMPLES.filter((char) => choices.filter((choice) => matches(choice, char)).length > 1);
  const whole =
    loops.length > 0 || choices.length > 1 || /\?/.test(node.element.raw.slice(2)) ? choices.map(sampleOf) : [];
  const start = before + sampleOf(node.element);
  const texts = [...shared.slice(0, 1), ...loops, ...whole].filter((text) => text !== "");
  return [...texts.map((text) => ({ before: start, text, times: SHORT })), ...inner];
}

/** Three loops in a row that take the same character are cubic. Blanks that must end the text are quadratic. */
function slowRuns({ elements }: AST.Alternative, index: number, before: string): Pump[] {
  const [first] = loopsIn(elements[index]);
  if (!first) return [];
  if (index === 0 && /^\\s[+*]\$$/.test(elements.map(({ raw }) => raw).join("")))
    return [{ before: "a", text: " ", times: HUGE }];
  const loops = elements.slice(index).flatMap(loopsIn);
  const between = elements
    .slice(index + 1)
    .map(sampleOf)
    .join("");
  const takers = (char: string) => loops.filter((loop) => matches(loop.element, char)).length;
  const text = [...between, ...SAMPLES].find((char) => matches(first.element, char) && takers(char) >= 3);
  return text === undefined ? [] : [{ before, text, times: LONG }];
}

function loopsIn(node: AST.Node | undefined): AST.Quantifier[] {
  if (node?.type === "Quantifier") return node.max > 1 && node.max > node.min ? [node] : loopsIn(node.element);
  if (node?.type === "Alternative") return node.elements.flatMap(loopsIn);
  return node && "alternatives" in node ? node.alternatives.flatMap(loopsIn) : [];
}

/** The shortest text that it matches. */
function sampleOf(node: AST.Node): string {
  if (node.type === "Character") return String.fromCodePoint(node.value);
  if (node.type === "Quantifier") return sampleOf(node.element).repeat(Math.min(node.min, 64)).slice(0, 256);
  if (node.type === "Alternative") return node.elements.map(sampleOf).join("");
  if (node.type === "Assertion" || node.type === "Backreference") return "";
  if ("alternatives" in node) return node.alternatives.slice(0, 1).map(sampleOf).join("");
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
