import type { Event } from "../../../transcript/event.ts";

export interface LoggedFiles {
  add(event: Event): void;
  /** Oldest first. */
  files(): { path: string; text: string }[];
}

const MAX_FILES = 20;
const MAX_LENGTH = 1_000_000;
const DOCUMENT = /\.(?:jsonl?|sarif|rdjsonl?|md|markdown|txt)$/i;

/**
 * Collects the documents that a log shows being written. The log is the only copy of a report that was imported, or
 * that the agent wrote outside the workspace.
 */
export function collectLoggedFiles(): LoggedFiles {
  const texts = new Map<string, string>();
  return {
    add(event) {
      if (event.type !== "result" || event.isError || event.call.action.kind !== "edit") return;
      const { paths, content } = event.call.action;
      for (const path of paths.filter((each) => DOCUMENT.test(each))) {
        // An edit that does not give the whole text leaves the file's content unknown.
        texts.delete(path);
        if (content !== undefined && content.length <= MAX_LENGTH) texts.set(path, content);
        if (texts.size > MAX_FILES) texts.delete(texts.keys().next().value ?? "");
      }
    },
    files: () => [...texts].map(([path, text]) => ({ path, text })),
  };
}
