import { terminalText } from "../input/inert.ts";
import { counted, formatPlace, shellWord } from "../input/words.ts";
import type { CaseDefect } from "../kinds/finding-case.ts";
import { countAttempts, type Decision, type TriageCase, type TriageGroup } from "../score/triage.ts";
import { invocation } from "./invocation.ts";
import { colors } from "./output.ts";

const MAX_LISTED_LENGTH = 300;
const MAX_LISTED_ATTEMPTS = 3;

/** The list that is printed where nobody can be asked. */
export function listText(groups: TriageGroup[], out: string): string {
  const blocks = groups.map((group) => [headingText(group), ...group.map(listedFindingText)].join("\n"));
  const command = terminalText(`${invocation()} triage ${shellWord(out)} --accept ID --reject ID`);
  const next = groups.length > 0 ? `\nNext, to rule on them: ${colors.bold(command)}` : "";
  return [...blocks, `${openText(groups.flat())}${next}`].join("\n\n");
}

export function openText(cases: TriageCase[]): string {
  const open = cases.filter(({ isOpen }) => isOpen);
  if (open.length === 0) return "Nothing to triage: no near or unmatched finding is waiting for a ruling.";
  const nears = open.filter(({ status }) => status === "near").length;
  return `To triage: ${counted(nears, "near")} and ${counted(open.length - nears, "unmatched finding")}.`;
}

export function decisionText({ item: { id, defect }, accepted }: Decision): string {
  if (defect) return terminalText(`${id}: ${accepted ? "describes" : "does not describe"} "${defect.id}".`);
  if (!accepted) return `${id}: is no fault.`;
  return `${id}: is a real fault that the key lacks. To count it, add it to the task and run "score --tasks".`;
}

/** One finding in full, under its defect and its code. The agents are not named, so that the ruling is blind. */
export function questionText(group: TriageGroup, item: TriageCase): string {
  const place = terminalText(formatPlace(item.file || "no file", item.lines));
  const words = item.description.split(/\r?\n/).map((line) => `  ${terminalText(line)}`);
  const facts = `${statusText(item)}, in ${counted(item.attempts.length, "attempt")}`;
  return [
    [headingText(group), ...(item.defect ? changeLines(item.defect) : [])].join("\n"),
    ...codeBlocks(item),
    [`${colors.bold(`Finding ${item.id}`)} at ${place} (${facts})`, ...words].join("\n"),
  ].join("\n\n");
}

function headingText(group: TriageGroup): string {
  const [{ task, defect, file, lines }] = group;
  const place = defect ? formatPlace(defect.file, defect.lines) : formatPlace(file || "no file", lines);
  const subject = defect ? `defect "${defect.id}"` : "no defect here";
  const heading = colors.bold(terminalText(`${task}  ${place}  ${subject}`));
  const why = defect?.why ? `\n  ${terminalText(defect.why.trim())}` : "";
  return `${heading}  ${colors.dim(counted(countAttempts(group), "attempt"))}${why}`;
}

function listedFindingText(item: TriageCase): string {
  const words = item.description.replace(/\s+/g, " ");
  const text = words.length <= MAX_LISTED_LENGTH ? words : `${words.slice(0, MAX_LISTED_LENGTH)}…`;
  const more = item.attempts.length - MAX_LISTED_ATTEMPTS;
  const attempts = `${item.attempts.slice(0, MAX_LISTED_ATTEMPTS).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
  const source = colors.dim(terminalText(`${formatPlace(item.file || "no file", item.lines)}, in ${attempts}`));
  return `  ${item.id}  ${statusText(item)}: ${terminalText(text)}\n${" ".repeat(item.id.length + 4)}${source}`;
}

function statusText({ status, ruling }: TriageCase): string {
  const word = status === "near" ? colors.yellow(status) : status;
  return ruling ? `${word}, ${ruling.accepted ? "accepted" : "rejected"} by a ${ruling.by}` : word;
}

function changeLines({ change }: CaseDefect): string[] {
  const mark = (sign: string, text: string) =>
    (text ? text.split(/\r?\n/) : []).map((line) => `  ${sign} ${codeText(line)}`);
  return change
    ? [colors.dim("  Planted by this change:"), ...mark("-", change.before), ...mark("+", change.after)]
    : [];
}

/** `!` marks the defect's lines, and `>` the finding's. */
function codeBlocks(item: TriageCase): string[] {
  return item.code.map(({ file, from, lines }) => {
    const covers = (place: { file: string; lines?: [number, number] } | null, line: number): boolean =>
      place?.file === file && place.lines !== undefined && place.lines[0] <= line && line <= place.lines[1];
    const width = String(from + lines.length - 1).length;
    const rows = lines.map((text, at) => {
      const marks = `${covers(item.defect, from + at) ? colors.red("!") : " "}${covers(item, from + at) ? ">" : " "}`;
      return `  ${marks} ${colors.dim(String(from + at).padStart(width))}  ${codeText(text)}`.trimEnd();
    });
    return [colors.dim(`  ${terminalText(file)}`), ...rows].join("\n");
  });
}

function codeText(line: string): string {
  return terminalText(line.replaceAll("\t", "    "));
}
