import { listStrings } from "../input/json.ts";
import type { Call } from "../transcript/event.ts";
import { type CorpusIndex, fileOf, findSameText } from "./corpus.ts";
import type { Origin } from "./origin.ts";
import type { Row } from "./rows.ts";

/** Remembers the lines of the corpus that the agent has typed into calls, so that printing them back earns nothing. */
export interface TypedLines {
  add(call: Call): void;
  /** Whether every placed row is text that the agent typed, and comes from no file that the call names. */
  isEcho(rows: Row[], call: Call, origin: Origin): boolean;
}

const MAX_DEPTH = 4;

export function collectTypedLines(index: CorpusIndex): TypedLines {
  const typed = new Set<number[] | undefined>();
  return {
    add({ input }) {
      for (const text of listStrings(input, MAX_DEPTH).filter((each) => each.includes("\n"))) {
        for (const line of text.split("\n")) typed.add(findSameText(index, line));
      }
    },
    isEcho(rows, { input }, origin) {
      if (origin.onlyFromNamed) return false;
      const texts = listStrings(input, MAX_DEPTH);
      const isTyped = ({ text, sameText }: Row): boolean =>
        typed.has(sameText) || texts.some((own) => own.includes(text.trim()));
      const isNamed = (row: Row): boolean => row.file !== undefined || origin.files.has(fileOf(index, row.at));
      const placed = rows.filter((row) => row.at >= 0);
      return placed.length > 0 && placed.every((row) => !isNamed(row) && isTyped(row));
    },
  };
}
