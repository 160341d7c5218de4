import { driftCurve } from "./metrics.ts";
import type { ConversationResult, Point, Sequence } from "./types.ts";

/** The writes of each trial, across its tasks and across the files in the order given. */
export function buildSequences(
  files: readonly { file: string; conversations: readonly ConversationResult[] }[],
  window: number,
): Sequence[] {
  const trials = new Map<number, { file: string; taskId: string; aligned: boolean }[]>();
  for (const { file, conversations } of files) {
    for (const { trial, taskId, steps } of sortByStartTime(conversations)) {
      const writes = trials.get(trial) ?? [];
      for (const { aligned } of steps) writes.push({ file, taskId, aligned });
      trials.set(trial, writes);
    }
  }
  return [...trials]
    .sort(([a], [b]) => a - b)
    .map(([trial, writes]) => {
      const aligned = writes.map((write) => write.aligned);
      const curve = driftCurve(aligned, window);
      return {
        trial,
        writes: writes.length,
        aligned: aligned.filter(Boolean).length,
        stock: curve.at(-1)?.stock ?? null,
        track: curve.at(-1)?.track ?? null,
        points: writes.map(({ file, taskId }, at) => {
          const { aligned, stock, track } = curve[at] as Point;
          return { file, taskId, aligned, stock, track };
        }),
      };
    });
}

/** Sorts by start time, if every run has one. A file lists runs as they ended, and a directory by random id. */
function sortByStartTime(conversations: readonly ConversationResult[]): readonly ConversationResult[] {
  const timed = conversations.map((conversation) => {
    const text = conversation.startedAt ?? "";
    // A time with no zone is read as UTC, so that the order is the same on every machine.
    const time = Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
    return { conversation, time, microseconds: Number(/\.\d{3}(\d{3})/.exec(text)?.[1] ?? 0) };
  });
  if (timed.some(({ time }) => Number.isNaN(time))) return conversations;
  return timed.sort((a, b) => a.time - b.time || a.microseconds - b.microseconds).map((one) => one.conversation);
}
