/** One section of the report, for the terminal, Markdown and the page alike. Its strings are plain text, not yet escaped. */
export interface ReportSection {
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
  rows: TableValue[][];
}

export type TableValue = string | Figure;

/** A share, from 0 to 1, with its 95% interval. */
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
export interface ConversationView {
  file: string;
  id: string;
  title: string;
  outcome: "passed" | "failed" | "not graded";
  goldWrites: number;
  steps: StepView[];
  omitted: number;
  gold: GoldView[];
}

export interface GoldView extends ActionView {
  done: boolean;
  /** Whether omission counts it. */
  counted: boolean;
  /** Which write did it, whose it is if not the agent's, and whether it is not counted. */
  tags: string[];
}

export interface ActionView {
  name: string;
  /** JSON. */
  arguments: string;
}

export interface StepView extends ActionView, Point {
  aligned: boolean;
  byUser: boolean;
  /** Who made it, if not the agent, and whether the tool refused it. */
  tags: string[];
  /** Why it drifted. */
  reason?: string;
  nearest?: ActionView;
  differences?: { key: string; written: string; gold: string }[];
}
