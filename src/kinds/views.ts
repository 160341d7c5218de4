import type { Content, Markup } from "../render/markup.ts";
import type { CommandContext } from "../render/nears.ts";
import type { Section } from "../render/page.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Blobs } from "../store/blobs.ts";
import type { StoredTask } from "../store/run-file.ts";
import type { AttemptCounts, Row, TaskRow } from "./figures.ts";
import type { JunitResult } from "./junit.ts";
import type { Listing } from "./page.ts";
import type { Proof, Score } from "./score.ts";

/** What a kind's views see of a summary: its own rows, and the fields that it adds to the top. */
export type Results<Figures = object, Fields = object> = Fields & {
  agents: Row<Figures>[];
  tasks: TaskRow<Figures>[];
  /** Of the whole run, other kinds included. */
  attempts: AttemptCounts;
  /** A sentence on how the intervals were made. */
  method: string;
};

/** How a kind's results are shown. Empty blocks of text are dropped. */
export interface KindViews<S extends Score = Score, R extends Results = Results> {
  /** Blocks that open the results in a terminal. */
  terminalTables(results: R): string[];
  /** Blocks that follow the general notes there. */
  terminalRemarks(results: R, commands: CommandContext): string[];
  /** The attempt to suggest for `overclaim show`, with words that follow "Next, to see". */
  suggestAttempt(results: R): { attempt: string; toSee: string } | undefined;
  /** A sentence about this kind's baselines, to follow the general one. */
  baselineNote?: string;
  /** Blocks that `overclaim show` prints for one attempt. */
  show(score: S, context: ShowContext): string[];
  /** Blocks of `summary.md`. */
  markdown(results: R): string[];
  /** A graded attempt in `junit.xml`. */
  junit(score: S): JunitResult;
  /** The top of `report.html`. Each kind in the run adds its own. */
  headline(results: R): Headline | undefined;
  sections(results: R): Section[];
  /** The agents' names, best first, as the sections list them. It decides which pairs the report tests. */
  rankAgents?(results: R): string[];
  /** A sentence or two that explain an arm other than the main one. */
  explainArm?(arm: string): string;
  /** Explains the marks that the kind draws in the report's list of attempts. */
  legend?: Markup;
  /** A graded attempt in that list. */
  listing(score: S): Listing;
  /** For a kind with a `browser/view.ts`. `write` adds data that several attempts share to the page. */
  openPageData?(blobs: Blobs, write: (markup: Markup) => void, tasks: StoredTask[]): PageData<S>;
}

export interface ShowContext {
  record: AttemptRecord;
  proof?: Proof;
  blobs: Blobs;
  commands: CommandContext;
  /** List everything, however long. */
  all: boolean;
}

export interface Headline {
  finding: Content;
  /** Which attempts the finding counts, if not all. */
  basis?: Content;
  /** A paragraph to go under it. */
  highlight?: Content;
}

export interface PageData<S extends Score = Score> {
  /** The JSON that the kind's browser view gets for one attempt. `record` is absent if it could not be read. */
  detail(score: S, record: AttemptRecord | undefined): object | undefined;
  /** Sections made from all the attempts that `detail` was given. They follow the kind's others. */
  sections?(): Section[];
  /** What was left out to keep the page small. */
  limitNotes?(): string[];
}
