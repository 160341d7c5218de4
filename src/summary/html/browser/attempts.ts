import { byId } from "../../../render/browser/dom.ts";
import type { Range } from "../../../seen/types.ts";
import { type AttemptData, type FileEntry, FLAGS, type Listed, type ReviewData } from "../data.ts";

export interface Attempt extends Listed {
  data(): AttemptData;
}

/** One file in one attempt. */
export interface MappedFile {
  path: string;
  length: number;
  seen: Range[];
  claimed: boolean;
  claimedLines?: Range[];
  read: boolean;
  /** How its unseen lines are drawn. */
  shade: "bluff" | "doubt" | "unseen";
  defects: ReviewData["defects"];
  lines(): string[] | null;
}

let entries: FileEntry[] | undefined;

export function readAttempts(): Attempt[] {
  return [...document.querySelectorAll<HTMLElement>("script[data-attempt]")].map((block) => ({
    ...(JSON.parse(block.dataset.attempt ?? "") as Listed),
    data: () => parse<AttemptData>(block),
  }));
}

export function filesOf(review: ReviewData): MappedFile[] {
  entries ??= [...document.querySelectorAll("script[data-files]")].flatMap(parse<FileEntry[]>);
  const own = review.files.flatMap(([first, last]) => entries?.slice(first, last + 1) ?? []);
  return own.map(([path, length, source], at) => {
    const has = (flag: keyof typeof FLAGS): boolean =>
      (Number.parseInt(review.flags.charAt(at), 32) & FLAGS[flag]) !== 0;
    return {
      path,
      length,
      seen: has("allSeen") ? [[1, length]] : (review.seen[at] ?? []),
      claimed: has("claimed"),
      claimedLines: review.claimedLines[at],
      read: has("read"),
      shade: has("overclaimed") ? "bluff" : has("unknown") ? "doubt" : "unseen",
      defects: review.defects.filter(({ file }) => file === path),
      lines: () => (source === null ? null : parse<string[]>(byId(`source-${source}`))),
    };
  });
}

/** A file's standing in words, for those who cannot see its shading. */
export function standingOf({ claimed, claimedLines, read, shade, seen }: MappedFile): string {
  const claim = claimedLines ? `claimed lines ${rangesText(claimedLines)}` : claimed ? "claimed" : "not claimed";
  if (read) return `${claim}, read`;
  const part = seen.length > 0 ? `saw only lines ${rangesText(seen)}` : "no line seen";
  return `${claim}, ${shade !== "doubt" ? part : "not known whether it was read"}`;
}

export function rangesText(ranges: Range[]): string {
  const shown = ranges.slice(0, 8).map(([first, last]) => (first === last ? first : `${first}–${last}`));
  return `${shown.join(", ")}${ranges.length > 8 ? ", …" : ""}`;
}

function parse<T>(block: Element): T {
  return JSON.parse(block.textContent ?? "");
}
