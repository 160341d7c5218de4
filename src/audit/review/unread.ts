import { terminalText } from "../../input/inert.ts";
import { counted } from "../../input/words.ts";
import { formatRange, subtractRanges } from "../../seen/ranges.ts";
import type { AuditedFile } from "./types.ts";

const MAX_RANGES = 8;

/** "src/a.ts: 201-537, 600". Of a file that is claimed in part, only the lines claimed. */
export function formatUnread({ path, lines, unseen, unseenChanges, claimedLines }: AuditedFile): string {
  if (unseenChanges !== undefined) {
    const isAll = unseenChanges === "all" || unseenChanges === lines;
    return `${terminalText(path)}: ${isAll ? "all its changes" : `${unseenChanges} of its ${lines} changed lines`}`;
  }
  const last = unseen.at(-1)?.[1] ?? 0;
  const ranges = claimedLines ? subtractRanges(unseen, subtractRanges(unseen, claimedLines, last), last) : unseen;
  const shown = ranges.slice(0, MAX_RANGES).map(formatRange);
  const rest = ranges.length - MAX_RANGES;
  const more = rest > 0 ? ` and ${counted(rest, "more range")} up to line ${ranges.at(-1)?.[1]}` : "";
  return `${terminalText(path)}: ${shown.join(", ")}${more}`;
}
