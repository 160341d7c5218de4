import type { Item, ListedSession } from "../../../src/audit/output/rows.ts";

export function claim(fields: Partial<Item> = {}): Item {
  return { turn: 1, kind: "tests", status: "supported", quote: "The tests pass.", reason: "They did.", ...fields };
}

export function listed(name: string, items: Item[], fields: Partial<ListedSession> = {}): ListedSession {
  return {
    id: name,
    path: `logs/${name}.jsonl`,
    format: "claude-session",
    model: "small",
    startedAt: "2026-03-02T09:00:00.000Z",
    workspace: null,
    verdict: null,
    problem: null,
    checked: true,
    items,
    ...fields,
  };
}

export const repeat = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));
