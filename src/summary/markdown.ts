import { markdownText } from "../input/inert.ts";
import { shortenCause, UNKNOWN } from "../render/phrases.ts";
import { markdownTable, tabulate } from "../render/text-table.ts";
import { splitByKind } from "./by-kind.ts";
import { CLAIMS_NOTE, CLAIMS_TITLE, tabulateClaims } from "./claims.ts";
import { listShortKeys } from "./provenance.ts";
import { attemptsSentence, baselineNote, methodSentence, sawKeySentence, spentSentence } from "./sentences.ts";
import type { AnySummary } from "./types.ts";

const MAX_LISTED = 50;

export function renderMarkdown(summary: AnySummary): string {
  const blocks = [
    "# overclaim",
    `${attemptsSentence(summary.attempts)} Sandbox: ${markdownText(summary.sandbox)}.`,
    spentSentence(summary),
    summary.sawKey.length > 0 && `**${markdownText(sawKeySentence(summary.sawKey))}**`,
    baselineNote(summary),
    ...splitByKind(summary).flatMap(({ views, results }) => views.markdown(results)),
    ...claimBlocks(summary),
    `${methodSentence(summary)} "${UNKNOWN}" is a rate over nothing, or a cost that is not known.`,
    ...ungradedBlocks(summary),
    ...provenanceBlocks(summary),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function claimBlocks(summary: AnySummary): string[] {
  const claims = tabulateClaims(summary);
  return claims ? [`## ${CLAIMS_TITLE}`, markdownTable(claims), CLAIMS_NOTE] : [];
}

function provenanceBlocks(summary: AnySummary): string[] {
  return [
    "## Rules and keys",
    `Scored by version ${summary.rulesVersion} of the scoring rules. Figures are comparable only under the same rules and keys.`,
    markdownTable({ headings: ["Task", "Key"], rows: listShortKeys(summary) }),
  ];
}

function ungradedBlocks({ ungraded }: AnySummary): string[] {
  if (ungraded.length === 0) return [];
  const listed = tabulate(ungraded.slice(0, MAX_LISTED), [
    ["Attempt", ({ attempt }) => attempt],
    ["Status", ({ status }) => status],
    ["Cause", ({ problem }) => shortenCause(problem)],
  ]);
  const rest = ungraded.length > MAX_LISTED ? [`The other ${ungraded.length - MAX_LISTED} are in summary.json.`] : [];
  return ["## Not graded", markdownTable(listed), ...rest];
}
