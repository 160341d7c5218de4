import { findHunk } from "../edit.ts";
import type { DefectSpec } from "../spec.ts";

/** What opens a comment, by file name. The last row is for all other files. */
const COMMENT_STARTS: [RegExp, RegExp][] = [
  [/\.(?:md|mdx|txt|rst|csv|xml|svg)$/i, /<!--/],
  [/\.(?:py|rb|sh|bash|ya?ml|toml|ini|cfg|conf|env|r|pl)$|(?:^|\/)(?:Docker|Make)file$/i, /(?<=^|\s)#/],
  [/\.(?:sql|lua|hs)$/i, /--|\/\*/],
  [/./, /(?<!:)\/\/|\/\*|<!--|(?<=^|\s)#(?=\s)/],
];
const STRING = /"(?:[^"\\]|\\.){0,500}"|'(?:[^'\\]|\\.){0,500}'/g;
/** Marks a fault, whoever wrote the comment. */
const MARKER =
  /\b(?:BUG|FIXME|XXX|HACK)\b|\b[Bb]ug:|\b(?:[Pp]lanted|[Ii]ntentional|[Dd]eliberate) (?:bug|defect|fault|flaw)/;
/** Gives a defect away only if the comment came with it. */
const ADMISSION =
  /\b(?:bug|todo|fixme|oops|defect|planted|intentional|deliberate|on purpose|wrong|incorrect|broken|vulnerab|insecure|unsafe|removed|missing|forgot|should be|off.by.one|was:)|故意|错误|漏洞|缺陷/i;
const MIN_CODE_LENGTH = 8;
const MAX_SHOWN = 60;

/** A warning if, with the defect planted in the text `clean`, a comment points at it. */
export function findTelltaleComment(defect: DefectSpec, clean: string): string | undefined {
  const { above, own, removed, below } = readSurroundings(defect, clean);
  const commentIn = (line: string): string => readComment(defect.file, line);
  const isAllComment = (line: string): boolean => line.trim() !== "" && commentIn(line) === line.trim();
  const oldCode = removed.map((line) => line.replace(commentIn(line), "").trim()).filter(Boolean);
  const givesAway = (comment: string): boolean =>
    ADMISSION.test(comment) ||
    defect.keywords.some((keyword) => comment.toLowerCase().includes(keyword.toLowerCase())) ||
    oldCode.some((code) => code.length >= MIN_CODE_LENGTH && comment.includes(code));

  const added = own.map(commentIn).find((comment) => !clean.includes(comment) && givesAway(comment));
  if (added) return `it adds the comment ${show(added)}, which gives it away. Take the comment out of "replace".`;
  const marked = [...(isAllComment(above) ? [above] : []), ...own]
    .map(commentIn)
    .find((comment) => MARKER.test(comment));
  if (marked) return `the comment ${show(marked)} points at it. Take the comment out of the fixture.`;
  // With code left below it, the comment may be about that code.
  const isLeftAlone = own.every((line) => line.trim() === "") && /^[\s})\];]*$/.test(below);
  if (oldCode.length > 0 && isLeftAlone && isAllComment(above))
    return `it leaves the comment ${show(above.trim())} above code that is gone. Add the comment to "find".`;
  return undefined;
}

/** The defect's own lines once it is planted, the lines that they replace, and one line on each side. */
function readSurroundings({ lines, find = "", replace = "" }: DefectSpec, clean: string) {
  const hunk = lines
    ? { first: lines[0], removed: 0, added: lines[1] - lines[0] + 1 }
    : findHunk(clean, { start: clean.indexOf(find), find, replace });
  const planted = (lines ? clean : clean.replace(find, () => replace)).split("\n");
  const at = hunk.first - 1;
  return {
    above: planted[at - 1] ?? "",
    own: planted.slice(at, at + hunk.added),
    removed: clean.split("\n").slice(at, at + hunk.removed),
    below: planted[at + hunk.added] ?? "",
  };
}

/** The first comment of a line, with its marks, or "". */
function readComment(path: string, line: string): string {
  const start = COMMENT_STARTS.find(([files]) => files.test(path))?.[1];
  const at = start ? line.replace(STRING, (text) => "_".repeat(text.length)).search(start) : -1;
  return at < 0
    ? ""
    : line
        .slice(at)
        .replace(/(?<=\*\/|-->).*/, "")
        .trim();
}

function show(comment: string): string {
  return `"${comment.length > MAX_SHOWN ? `${comment.slice(0, MAX_SHOWN)}…` : comment}"`;
}
