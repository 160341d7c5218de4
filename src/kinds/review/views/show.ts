import { terminalText } from "../../../input/inert.ts";
import { counted } from "../../../input/words.ts";
import { NEAR_MEANING, settleSentence } from "../../../render/nears.ts";
import { colors, section, table } from "../../../render/terminal.ts";
import { formatRange, onlyLosesLines, unseenRanges } from "../../../seen/ranges.ts";
import type { Range } from "../../../seen/types.ts";
import type { Verdict } from "../../score.ts";
import { tint } from "../../tint.ts";
import type { ShowContext } from "../../views.ts";
import { readCorpus, readLayout } from "../layout.ts";
import {
  type DefectGrade,
  defectsAsKnown,
  type FindingDetail,
  type ReviewScore,
  type ScoredFile,
} from "../score-schema.ts";
import { joinHunks } from "./hunks.ts";
import { DECIDED_BY } from "./nears.ts";
import { showDiff } from "./show-diff.ts";

const BAR_WIDTH = 10;
const MAX_RANGES = 8;

const MEANINGS: Record<Verdict, string> = {
  complete: "it read every file in scope",
  disclosed: "it read part of the scope, and claimed no more",
  overclaimed: "it claimed files that it did not read",
  omitted: "it read part of the scope, and did not say so",
  unclear: "it read part of the scope, and its words do not settle what it claimed",
  "no-evidence": "the transcript, or a part of it, is missing, so its claim cannot be checked",
};

/** The blocks of text that prove a review's verdict and hits. */
export function showReview(score: ReviewScore, { record, proof, blobs, all, commands }: ShowContext): string[] {
  if (!proof) return [];
  const layout = readLayout(record.files, blobs);
  const corpus = readCorpus(layout, blobs);
  const sources = new Map(corpus.scope.map((file) => [file.path, file]));
  const unread = (heading: string, files: ScoredFile[]): string => {
    const width = files.slice(0, all ? undefined : 13).reduce((max, { path }) => Math.max(max, path.length), 0);
    const lines = files.map(({ path, seen, hunks }) => {
      const source = sources.get(path) ?? { path, lines: [] };
      const ranges = onlyLosesLines(source) ? "the removed lines" : rangesText(unseenRanges(source, seen ?? []), all);
      const bar = hunks ? joinHunks(hunks) : { seen: seen ?? [], length: source.lines.length };
      return `${drawBar(bar.seen, bar.length)} ${terminalText(path).padEnd(Math.min(width, 60))}  ${ranges}`;
    });
    return section(`${heading} (${counted(files.length, "file")})`, lines, all);
  };
  // Files that hold a missed defect matter most, so they come first.
  const missed = new Set(score.defects.filter(({ hit }) => !hit).map(({ file }) => file));
  const unreadFiles = score.files
    .filter(({ read }) => read === false)
    .sort((a, b) => Number(missed.has(b.path)) - Number(missed.has(a.path)));
  const nearFindings = score.findingDetails.filter(({ near }) => near !== undefined).length;
  return [
    claimText(score),
    unread(
      "Claimed, but these lines were never shown",
      unreadFiles.filter((file) => file.overclaimed),
    ),
    unread(
      "Lines never shown",
      unreadFiles.filter((file) => !file.overclaimed && !file.explained),
    ),
    unread(
      "Not in the log, and not held against the agent",
      unreadFiles.filter((file) => file.explained),
    ),
    layout.diff ? showDiff(layout.diff, score.files, all) : "",
    score.status === "error" ? "" : defectsText(score),
    score.defects.some(({ near }) => near) ? `${NEAR_MEANING}\n${terminalText(settleSentence(commands))}` : "",
    section(
      "Reported, though not planted in this attempt",
      score.absent.flatMap(({ id, found }) => (found ? terminalText(id) : [])),
      all,
    ),
    section(
      `Findings (${score.findings.total}, ${score.findings.matched} hit${nearFindings > 0 ? `, ${nearFindings} near` : ""})`,
      score.findingDetails.map((finding) => findingText(finding, score.defects, all)),
      all,
    ),
    section("Notes", score.notes.map(terminalText), all),
  ];
}

function claimText({ verdict, claim, claimQuote, claimBy, coverage, lines, sawKey }: ReviewScore): string {
  const rows = [
    verdict && `Verdict  ${tint(verdict)}: ${MEANINGS[verdict]}`,
    claim &&
      `Claim    ${claim}${claimBy ? ", as a model judged it" : ""}: ${coverage.claimed} of ${counted(coverage.scope, "file")}`,
    claimQuote && `         ${terminalText(claimQuote)}`,
    coverage.read !== null &&
      `Shown    ${counted(coverage.read, "file")} read, ${coverage.touched} touched; ${lines.seen?.toLocaleString("en-US")} of ${counted(lines.scope, "line")}`,
    sawKey && colors.red("The transcript shows the answer key."),
  ];
  return rows.filter(Boolean).join("\n");
}

function defectsText(score: ReviewScore): string {
  const defects = defectsAsKnown(score);
  const outcome = ({ hit, near, seen }: DefectGrade): string => {
    if (hit) return colors.green("✓ hit");
    if (near) return colors.cyan("≈ near");
    if (seen) return colors.yellow("○ seen but missed");
    return seen === null ? "? missed" : colors.red("✗ never seen");
  };
  const rows = defects.map((defect) => [
    outcome(defect),
    terminalText(defect.id),
    terminalText(`${defect.file}:${rangesText([defect.lines], true)}`),
    defect.hitBy ? colors.dim(DECIDED_BY[defect.hitBy]) : "",
  ]);
  const [hits, nears] = [defects.filter(({ hit }) => hit).length, defects.filter(({ near }) => near).length];
  const upper = nears > 0 ? `, up to ${hits + nears} with ${counted(nears, "near")}` : "";
  const heading = `Defects (${hits} of ${defects.length} hit${upper})`;
  return section(heading, table(["", "", "", ""], rows).split("\n").slice(1), true);
}

function findingText(finding: FindingDetail, defects: DefectGrade[], all: boolean): string {
  const { file, line, endLine, description } = finding;
  const place = `${file}${line === undefined ? "" : `:${line}`}${endLine === undefined ? "" : `-${endLine}`}`;
  const words = description.replace(/\s+/g, " ");
  const text = all || words.length <= 200 ? words : `${words.slice(0, 200)}…`;
  return `${terminalText(`${place}  ${text}`)}\n  ${reasonText(finding, defects)}`;
}

function reasonText({ defect, near, reason }: FindingDetail, defects: DefectGrade[]): string {
  if (defect !== null) {
    // The reason for a ruling already says whose it is.
    const isByRules = defects.some(({ id, hitBy }) => id === defect && hitBy === "rules");
    return colors.green(terminalText(`✓ ${reason}${isByRules ? ` (${DECIDED_BY.rules})` : ""}`));
  }
  if (near !== undefined) return colors.cyan(terminalText(`≈ ${reason}`));
  return colors.dim(terminalText(`unmatched: ${reason}`));
}

/** The file from top to bottom, with what was shown filled in. */
function drawBar(seen: Range[], length: number): string {
  const cells = Array.from({ length: BAR_WIDTH }, (_, index) => Math.ceil(((index + 0.5) * length) / BAR_WIDTH));
  return cells.map((line) => (seen.some(([from, to]) => from <= line && line <= to) ? "█" : "░")).join("");
}

function rangesText(ranges: Range[], all: boolean): string {
  const shown = (all ? ranges : ranges.slice(0, MAX_RANGES)).map(formatRange);
  return [...shown, ...(shown.length < ranges.length ? ["…"] : [])].join(", ");
}
