import { terminalText } from "../../../input/inert.ts";
import { badge, linkTo } from "../../../render/marks.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { sum } from "../../../stats/sum.ts";
import type { FileChange } from "../../../task/change-schema.ts";
import { numberLines } from "../../../task/hunks.ts";
import { describeHunk, summarizeHunks } from "../views/hunks.ts";
import { defectMark } from "../views/marks.ts";
import type { ReviewData } from "../views/page-data.ts";
import type { MappedFile } from "./files.ts";
import { defectOutcome } from "./outcome.ts";

/** In a longer diff, only the files that hold a defect start open. */
const MAX_OPEN_LINES = 400;
const LINE_CLASSES: Record<string, string> = { "+": " added", "-": " removed" };

/** A pull request's diff, with each hunk marked seen or not. */
export function diffSection(
  attempt: string,
  files: MappedFile[],
  others: NonNullable<ReviewData["otherChanges"]>,
): Markup {
  const hunks = files.flatMap((file) => file.hunks ?? []);
  const isShort = sum(hunks.map(({ lines }) => lines)) <= MAX_OPEN_LINES;
  const blocks = files.map((file) => {
    const change = file.change();
    const own = file.hunks ?? [];
    const whole = { line: 0, lines: file.bar.length, seen: sum(own.map(({ seen }) => seen ?? 0)) };
    const state = describeHunk(whole, file.shade === "doubt");
    return html`<details ${(isShort || file.defects.length > 0) && "open"}>
      <summary><code>${change ? describeChange(change) : terminalText(file.path)}</code>
      ${file.defects.map(({ result }) => defectMark(result))}
      <span class="badge ${state.tone}">${summarizeHunks(own)}</span></summary>
      ${hunksView(file, attempt)}</details>`;
  });
  return html`<h2>The diff <small>${summarizeHunks(hunks)}</small></h2>
    <div class="card flush diff" id="diff">${blocks}</div>
    ${others.length > 0 && html`<p class="quiet">Also changed, but binary, only renamed or out of scope: ${others.map(describeChange).join(", ")}.</p>`}`;
}

/** With `attempt`, each hunk links to its place in the whole file. */
export function hunksView(file: MappedFile, attempt?: string): Markup {
  const change = file.change();
  if (!change) return html`<p class="notice note">This diff is past the page's limit on source, so it is left out.</p>`;
  return html`${change.hunks.map((hunk, at) => {
    const grade = file.hunks?.[at] ?? { line: hunk.newStart, lines: 0, seen: null };
    const lines = numberLines(hunk).map(({ sign, text, number }) => {
      const defects =
        sign === "-" ? [] : file.defects.filter(({ lines: [first, last] }) => first <= number && number <= last);
      const ending = defects.filter(({ lines: [, last] }) => last === number);
      return html`<div class="src${LINE_CLASSES[sign]}${defects.length > 0 && " defect"}" data-number="${sign !== "-" && number}"><code>${sign}${text}</code></div>
        ${ending.map((defect) => html`<div class="remark"><b>Defect:</b> ${defectOutcome(defect)}</div>`)}`;
    });
    const link = attempt !== undefined && change.status !== "deleted" && linkTo(attempt, file.path, hunk.newStart);
    return html`<div class="hunk"><h3>${badge({ ...describeHunk(grade, file.shade === "doubt"), rank: 0 })}
      ${link && html`<a href="${link}">line ${hunk.newStart}</a>`}</h3>${lines}</div>`;
  })}`;
}

function describeChange({ path, from, status }: Pick<FileChange, "path" | "from" | "status">): string {
  return terminalText(from ? `${from} → ${path}` : status === "modified" ? path : `${path} (${status})`);
}
