import { posix } from "node:path";
import { listStrings } from "../../input/json.ts";
import type { PathResolver } from "../../kinds/review/paths.ts";
import { normaliseSpacing } from "../../seen/corpus.ts";
import { editedPaths } from "../../transcript/action.ts";
import type { Call, Transcript } from "../../transcript/event.ts";

/** What a whole session did to the workspace, which now holds the result. */
export interface SessionEdits {
  /** By file, the text of the calls that edited it, as lines. */
  written: Map<string, Set<string>>;
  /** Whether a command may have changed the file too, in a way that the log does not show. */
  mayBeRewritten(path: string): boolean;
  /** In milliseconds: the last time that the log gives. NaN if it gives none. */
  endTime: number;
}

const REWRITES_TREE =
  /\bgit (?:pull|merge|rebase|checkout|switch|stash|reset|restore|revert|cherry-pick|apply|am)\b|fmt\b|format|prettier|--(?:fix|write)\b|\bgenerate\b/;
const WRITES = /(?<![\d&])>|\s-\w?i\b|\b(?:tee|mv|cp|python3?|node|perl)\b/;

export function collectEdits(transcript: Transcript, paths: PathResolver): SessionEdits {
  const edits = new Set<Call>();
  const writers: string[] = [];
  let rewritesTree = false;
  let end: string | undefined;
  for (const event of transcript.events()) {
    if ("time" in event && event.time && event.time > (end ?? "")) end = event.time;
    // An edit with no result in the log may still have been made.
    if (event.type === "result" && event.isError) edits.delete(event.call);
    if (event.type !== "call") continue;
    if (editedPaths(event.action).length > 0) edits.add(event);
    else if (event.action.kind === "shell") {
      const line = event.action.commands.join("\n");
      rewritesTree ||= REWRITES_TREE.test(line);
      if (WRITES.test(line)) writers.push(line);
    }
  }
  const written = new Map<string, Set<string>>();
  for (const { action, input } of edits) {
    const lines = listStrings(input).flatMap((text) => text.split("\n"));
    for (const path of editedPaths(action).flatMap((name) => paths.files(name))) {
      const known = written.get(path) ?? new Set<string>();
      for (const line of lines) known.add(normaliseSpacing(line)).add(normaliseSpacing(line.replace(/^\+/, "")));
      written.set(path, known);
    }
  }
  const mayBeRewritten = (path: string): boolean =>
    rewritesTree || writers.some((line) => line.includes(posix.basename(path)));
  return { written, mayBeRewritten, endTime: Date.parse(end ?? "") };
}
