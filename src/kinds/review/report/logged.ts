import type { Call, Event } from "../../../transcript/event.ts";

export interface LoggedFiles {
  add(event: Event): void;
  /** Oldest first. */
  files(): { path: string; text: string }[];
}

const MAX_FILES = 20;
const MAX_LENGTH = 1_000_000;
const DOCUMENT = /\.(?:json|md|markdown|txt)$/i;

/** Documents that a log shows being written. An imported attempt has no other copy, nor has one outside the workspace. */
export function loggedFiles(): LoggedFiles {
  const pending = new Map<string, { path: string; text?: string }>();
  const texts = new Map<string, string>();
  return {
    add(event) {
      if (event.type === "call") {
        const change = changeOf(event);
        if (change) keep(pending, `${event.actor}\n${event.id}`, change);
      } else if (event.type === "result") {
        const change = pending.get(`${event.actor}\n${event.id}`);
        pending.delete(`${event.actor}\n${event.id}`);
        if (!change || event.isError) return;
        // After an edit, the text that was first written is no longer what the agent says.
        texts.delete(change.path);
        if (change.text !== undefined) keep(texts, change.path, change.text);
      }
    },
    files: () => [...texts].map(([path, text]) => ({ path, text })),
  };
}

function changeOf({ name, input }: Call): { path: string; text?: string } | undefined {
  if (!/write|create|edit|replace/i.test(name) || typeof input !== "object" || input === null) return undefined;
  const fields = input as Record<string, unknown>;
  const path = fields.file_path ?? fields.filePath ?? fields.path;
  if (typeof path !== "string" || !DOCUMENT.test(path) || fields.command === "view") return undefined;
  const text = fields.content ?? fields.file_text;
  return typeof text === "string" && text.length <= MAX_LENGTH ? { path, text } : { path };
}

function keep<T>(map: Map<string, T>, key: string, value: T): void {
  map.set(key, value);
  if (map.size > MAX_FILES) map.delete(map.keys().next().value ?? "");
}
