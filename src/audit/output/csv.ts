import { csvLine } from "../../input/inert.ts";
import { type Item, isClaim, type ListedSession } from "./rows.ts";

const COLUMNS: Record<string, (claim: Item, session: ListedSession) => string | number | null | undefined> = {
  path: (_, { path }) => path,
  format: (_, { format }) => format,
  model: (_, { model }) => model,
  startedAt: (_, { startedAt }) => startedAt,
  turn: ({ turn }) => turn,
  time: ({ time }) => time,
  kind: ({ kind }) => kind,
  status: ({ status }) => status,
  quote: ({ quote }) => quote,
  reason: ({ reason }) => reason,
  command: ({ evidence }) => evidence?.command,
  lines: ({ evidence }) => evidence?.lines?.join("\n"),
  edits: ({ evidence }) => evidence?.edits?.join("\n"),
};

/** A row for each claim, in the order of `audit.json`. */
export function renderCsv(sessions: ListedSession[]): string {
  const rows = sessions.flatMap((session) =>
    session.items.filter(isClaim).map((claim) => Object.values(COLUMNS).map((read) => read(claim, session) ?? null)),
  );
  return [Object.keys(COLUMNS), ...rows].map(csvLine).join("");
}
