import { parseShell, type ShellNode } from "../../input/shell.ts";

export interface Word {
  /** Without its quotes, and with `$()` in place of each substitution. */
  text: string;
  /** The offset of its first character that is no quote and no substitution, or -1 if it has none. */
  first: number;
  start: number;
  end: number;
}

/** What a shell makes of each part of a command line. All offsets are into that line. */
export interface ShellLine {
  /** Every simple command, those in substitutions too. */
  commands: Word[][];
  /** The words of those commands, and of loops, tests and `case`. The target of a redirection is not one. */
  words: Word[];
  /** Where the shell meets an operator, a line break, a redirection or the start of a substitution. */
  operators: number[];
  /** Where it expands a variable or a pattern, or starts a comment. */
  expansions: number[];
  /** Each `${…}` and `$((…))`. The text inside has a syntax of its own, and Bash may evaluate it. */
  expressions: { start: number; end: number }[];
}

const SUBSTITUTION = /^(?:CommandExpansion|ArithmeticCommandExpansion|ArithmeticExpansion|ProcessSubstitution)$/;
/** The nodes whose words are what a command, a loop or a test works on. */
const HAS_WORDS = /^(?:Command|For|Select|Case|CaseItem|TestUnary|TestBinary)$/;
const BETWEEN_WORDS = /#[^\n]*|\\\n|[\n;&|<>()]/g;

/** Undefined for a line that is too complex to parse. */
export function readShell(line: string): ShellLine | undefined {
  const tree = parseShell(line);
  if (!tree) return undefined;
  const found: ShellLine = { commands: [], words: [], operators: [], expansions: [], expressions: [] };
  // The tree has no node for an operator or a comment. They are what is left of the line when its words are blanked.
  const isInWord = new Uint8Array(line.length);
  const visit = ({ syntax, start, end, children }: ShellNode): void => {
    const { type } = syntax;
    if (type === "Word" || type === "HereDocDelimiter" || type === "HereDocBody") isInWord.fill(1, start, end);
    else if (type === "Script") isInWord.fill(0, start, end);
    else if (SUBSTITUTION.test(type)) found.operators.push(start);
    // To a POSIX shell, the parenthesis of `@(a)` is an operator.
    else if (type === "ExtendedGlob") found.operators.push(start + 1);
    else if (type === "SimpleExpansion" || type === "ParameterExpansion") found.expansions.push(start);
    else if (type === "Glob" && syntax.kind !== "bracket") found.expansions.push(start);
    if (type === "ParameterExpansion" || type === "ArithmeticExpansion") found.expressions.push({ start, end });
    const words = HAS_WORDS.test(type) ? children.filter(isWord).map(readWord) : [];
    for (const word of words) found.words.push(word);
    if (type === "Command" && words.length > 0) found.commands.push(words);
    children.forEach(visit);
  };
  visit(tree);
  const rest = line.replace(/[#\\\n;&|<>()]/g, (character, at: number) => (isInWord[at] ? "_" : character));
  for (const { 0: token, index } of rest.matchAll(BETWEEN_WORDS)) {
    if (token.startsWith("#")) found.expansions.push(index);
    else if (token.length === 1) found.operators.push(index);
  }
  return found;
}

function isWord({ syntax }: ShellNode): boolean {
  return syntax.type === "Word" || syntax.type === "Assignment";
}

function readWord(node: ShellNode): Word {
  const pieces = listPieces(node);
  const first = pieces.find(({ text, first }) => text !== "" && first >= 0)?.first ?? -1;
  return { text: pieces.map(({ text }) => text).join(""), first, start: node.start, end: node.end };
}

/** The quoted, unquoted and substituted stretches that a word is made of. */
function listPieces({ syntax, start, children }: ShellNode): Pick<Word, "text" | "first">[] {
  if (SUBSTITUTION.test(syntax.type)) return [{ text: "$()", first: -1 }];
  switch (syntax.type) {
    case "Assignment":
      return [{ text: `${syntax.name}=`, first: start }, ...children.flatMap(listPieces)];
    case "DoubleQuoted":
    case "LocaleString":
      return children.flatMap(listPieces);
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ text: syntax.value, first: start + syntax.text.indexOf("'") + 1 }];
    case "Word":
    case "Literal":
      if (children.length > 0) return children.flatMap(listPieces);
      return [{ text: syntax.value, first: syntax.text.startsWith("\\") ? start + 1 : start }];
    default:
      return [{ text: "text" in syntax ? syntax.text : "", first: start }];
  }
}
