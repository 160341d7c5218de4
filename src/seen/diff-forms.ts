// Other ways in which git prints a pull request's diff, rewritten as the usual one.

const BY_WORDS = /\s--word-diff(?:=plain)?(?![\w=-])/;
const REVERSED = /\bdiff\b[^|;&\n]*\s(?:-R|(?:change|HEAD)(?:\s+|\.\.)main)(?![\w./-])/;
const REMOVED_WORDS = /\[-(.{0,2000}?)-\]/g;
const ADDED_WORDS = /\{\+(.{0,2000}?)\+\}/g;

/** The two sides of one line of output, each with its sign. Both are absent for a line of context. */
interface Sides {
  removed?: string;
  added?: string;
}

/** Nothing unless one of the commands asks for a diff by words, or from the change back to its base. */
export function rewriteAsPlainDiff(text: string, commands: string[]): string | undefined {
  if (commands.some((command) => BY_WORDS.test(command))) return regroup(text, splitWords);
  if (commands.some((command) => REVERSED.test(command))) return regroup(text, swapSign);
  return undefined;
}

function splitWords(line: string): Sides {
  const removed = line.replace(ADDED_WORDS, "").replace(REMOVED_WORDS, "$1");
  const added = line.replace(REMOVED_WORDS, "").replace(ADDED_WORDS, "$1");
  if (added !== line) return { removed: `-${removed}`, added: `+${added}` };
  return /^(?:---|\+\+\+) /.test(line) ? { [line[0] === "-" ? "removed" : "added"]: line } : {};
}

function swapSign(line: string): Sides {
  const width = /^(?:---|\+\+\+) "?(?:[ab]\/|\/dev\/null)/.test(line) ? 3 : 1;
  if (line[0] === "+") return { removed: "-".repeat(width) + line.slice(width) };
  return line[0] === "-" ? { added: "+".repeat(width) + line.slice(width) } : {};
}

/** In each stretch between lines of context, a plain diff gives all removed lines before the added ones. */
function regroup(text: string, toSides: (line: string) => Sides): string {
  const lines: string[] = [];
  let waiting: string[] = [];
  for (const line of [...text.split("\n"), ""]) {
    if (line.startsWith("\\ ")) continue;
    const { removed, added } = toSides(line);
    if (removed) lines.push(removed);
    if (added) waiting.push(added);
    if (removed || added) continue;
    lines.push(waiting.join("\n"));
    waiting = [];
  }
  return lines.join("\n");
}
