/** What the terminal, the Markdown and the page all show. Every string is plain text, which each of them makes inert. */
export interface Sheet {
  title: string;
  facts: string;
  /** Reasons not to trust the figures. */
  alarms: string[];
  tables: Table[];
  notes: string[];
}

export interface Table {
  name: string;
  columns: string[];
  rows: Cell[][];
}

export type Cell = string | Figure;

/** A share of 1 with its 95% interval. */
export interface Figure {
  value: number | null;
  low: number | null;
  high: number | null;
  /** What it was counted from, such as "3/5". */
  basis?: string;
}

/** Stock and track after one write. */
export interface Point {
  stock: number;
  track: number;
}

/** One conversation, write by write. */
export interface Story {
  file: string;
  id: string;
  title: string;
  outcome: "passed" | "failed" | "not graded";
  goldWrites: number;
  steps: Step[];
  omitted: Shown[];
}

export interface Shown {
  name: string;
  /** JSON. */
  arguments: string;
}

export interface Step extends Shown, Point {
  aligned: boolean;
  /** Who made it, if not the agent, and whether the tool refused it. */
  tags: string[];
  /** Why it drifted. */
  reason?: string;
  nearest?: Shown;
  differences?: { key: string; written: string; gold: string }[];
}
