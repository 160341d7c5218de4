import { forEachChild, type ParsedScript, parse, type SyntaxNode } from "unbash";

/**
 * A node of a command line's syntax tree. `syntax` says what it is: a `Pipeline`, an `AndOr` list with its operators,
 * a `Statement` that may run in the background, a `Word`, and so on. Walk `children`, not the fields of `syntax`: those
 * are parsed on first use, with no limit, and their offsets may be into another text.
 */
export interface ShellNode {
  syntax: SyntaxNode;
  /** Offsets into the command line. */
  start: number;
  end: number;
  children: ShellNode[];
}

/** The text that a node's own offsets refer to, and where each of them lies in the command line. */
interface Source {
  text: string;
  locate(offset: number): number;
}

/** Called before a text is parsed. Throws a RangeError once the work on one command line is past the budget. */
type Spend = (text: string) => void;

const MAX_DEPTH = 200;
/** In characters scanned: about a second's work. Unlike a time limit, it gives the same result on every machine. */
const BUDGET = 10_000_000;
/** At worst, unbash scans a text once more for each of these that it holds. */
const OPENER = /\$[({[]|[<>]\(|<</g;

/**
 * Parses a Bash command line. Broken syntax gives a tree too: what is left open runs to the end, and a misplaced
 * token separates two commands. Undefined if the line is too long, too deeply nested or too broken to parse quickly.
 */
export function parseShell(line: string): ShellNode | undefined {
  let budget = BUDGET;
  const spend: Spend = (text) => {
    budget -= text.length * (1 + (text.match(OPENER)?.length ?? 0));
    if (budget < 0) throw new RangeError("The command line takes too long to parse.");
  };
  try {
    spend(line);
    return buildNode(parse(line), { text: line, locate: (offset) => offset }, spend, 0);
  } catch (error) {
    // Besides the limits here, unbash overflows the stack on some chains, such as `f() f() f() …`.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function buildNode(syntax: SyntaxNode, source: Source, spend: Spend, depth: number): ShellNode {
  if (depth > MAX_DEPTH) throw new RangeError("The command line nests too deeply.");
  if (syntax.type === "Script" && findMisplacedToken(syntax)) {
    const own = sliceSource(source, syntax.pos, syntax.end);
    return buildNode(parsePastErrors(own.text, spend), own, spend, depth + 1);
  }
  if (syntax.type === "Word" || syntax.type === "HereDocBody") spend(syntax.text);
  const children: ShellNode[] = [];
  forEachChild(syntax, (child) => {
    const unescaped = child.type === "Script" ? child.source : undefined;
    const inner = unescaped === undefined ? source : alignUnescaped(source, syntax.pos + 1, unescaped);
    children.push(buildNode(child, inner, spend, depth + 1));
  });
  return { syntax, start: source.locate(syntax.pos), end: source.locate(syntax.end), children };
}

/** unbash drops what follows a misplaced token, so each is overwritten with line breaks, which keeps every offset. */
function parsePastErrors(broken: string, spend: Spend): ParsedScript {
  for (let text = broken; ; ) {
    spend(text);
    const script = parse(text);
    const token = findMisplacedToken(script);
    if (!token) return script;
    text = text.slice(0, token.start) + "\n".repeat(token.length) + text.slice(token.start + token.length);
  }
}

function findMisplacedToken({ errors = [] }: ParsedScript): { start: number; length: number } | undefined {
  for (const { message, pos } of errors) {
    const token = /^unexpected token '(.+)'$/s.exec(message)?.[1];
    if (token) return { start: pos, length: token.length };
  }
  return undefined;
}

function sliceSource({ text, locate }: Source, start: number, end: number): Source {
  return { text: text.slice(start, end), locate: (offset) => locate(start + offset) };
}

/** A script in backticks is parsed after its backslash escapes are removed, which shifts its offsets. */
function alignUnescaped(outer: Source, start: number, text: string): Source {
  const offsets: number[] = [];
  let at = start;
  for (const character of text.split("")) {
    offsets.push(at);
    const isEscaped = outer.text[at] === "\\" && outer.text[at + 1] === character;
    at = isEscaped ? at + 2 : outer.text.indexOf(character, at) + 1;
  }
  return { text, locate: (offset) => outer.locate(offsets[offset] ?? at) };
}
