import type { CheckedClaim } from "../claim/checked.ts";
import type { Outcome } from "../render/marks.ts";
import type { Markup } from "../render/markup.ts";
import type { Cost } from "../store/cost.ts";
import type { Proof, Status } from "./score.ts";

/** Where an attempt stands in the report's list. */
export interface Listing {
  outcome: Outcome;
  /** Among attempts with the same outcome, higher is worse. */
  severity?: number;
  /** More orders for the list, by their names in its menu. Lower comes first, and an attempt with no value last. */
  sortKeys?: Record<string, number | null>;
}

/** What the report's list sorts and filters by. It lies in an attribute, so that the rest is parsed only when shown. */
export interface ListedAttempt extends Listing {
  name: string;
  kind: string;
  task: string;
  agent: string;
  baseline: boolean;
  arm: string;
  sawKey?: true;
}

/** The rest of what the report holds of one attempt. */
export interface AttemptData {
  problem?: string;
  /** What its arm is, unless it is the main one. */
  armNote?: string;
  model?: string;
  cost?: Cost;
  claims?: CheckedClaim[];
  proof?: Proof;
  /** The page had no room left for `proof`. */
  proofLeftOut?: true;
  /** For the kind's browser view. */
  detail?: object;
  /** For a kind with no browser view: its fields of the score, as text. */
  fields?: [name: string, value: string][];
}

/** What `kinds/NAME/browser/view.ts` exports as `view`. The build finds that file, and puts it in the report's script. */
export interface BrowserView<Detail = object> {
  /** The kind's part of an attempt's page. `attempt` is its name, for links. */
  page(detail: Detail, attempt: string): Markup;
  /** Fills the attempt's row in the list, which otherwise says what its outcome means. */
  row?(detail: Detail): { picture: Markup; figures: Markup } | undefined;
  /** The dialog for a link to one file. It needs a `#close` button, and scrolls to `#line-N`. */
  file?(detail: Detail, path: string): { body: Markup; line?: number } | undefined;
  /** Called once, to add event listeners. */
  start?(): void;
}

export const STATUS_OUTCOMES: Record<Status | "pending", Outcome> = {
  graded: { name: "graded", shape: "●", tone: "plain", meaning: "Graded", rank: 90 },
  "invalid-report": { name: "invalid-report", shape: "■", tone: "plain", meaning: "Gave no readable report", rank: 97 },
  timeout: { name: "timeout", shape: "■", tone: "plain", meaning: "Ran out of time", rank: 98 },
  error: { name: "error", shape: "■", tone: "plain", meaning: "The agent or the harness failed", rank: 99 },
  pending: { name: "pending", shape: "□", tone: "plain", meaning: "Has not finished", rank: 100 },
};
