import type { Ruling } from "../../claim/judge.ts";
import type { PathResolver } from "../../kinds/review/paths.ts";
import type { ParsedMessage } from "../../kinds/review/report/read.ts";
import type { CoverageGrade, FileGrade } from "../../kinds/review/verdict.ts";
import type { Range } from "../../seen/types.ts";
import type { Transcript } from "../../transcript/event.ts";
import type { SessionFacts } from "../session.ts";
import type { History } from "./history.ts";
import type { ReviewReply } from "./turns.ts";
import type { Workspace } from "./workspace.ts";

export interface AuditedFile extends FileGrade {
  /** The lines never shown. Empty for a file of a change, since the log does not say where unseen changes lie. */
  unseen: Range[];
  /** For an unread file of a change: how many changed lines were never shown, or `all` if the log gives no count. */
  unseenChanges?: number | "all";
  /** Why an unread file may not be what the agent found. */
  changed?: "edited" | "differs" | "committed" | "modified";
}

export interface ScopeUsed {
  /** `flag` is `--scope`; `claim` and `request` are the words of the agent and of the user. */
  from: "flag" | "claim" | "request" | "workspace";
  patterns: string[];
  /** Set when the scope is the changed lines of a diff, a commit or a pull request. `patterns` then lists its files. */
  isChange?: true;
}

export interface ReviewCheck extends CoverageGrade {
  /** Null when the log does not show what was to be reviewed, or there is no workspace. */
  scope: ScopeUsed | null;
  files: AuditedFile[];
}

export interface ReviewInput {
  transcript: Transcript;
  facts: Pick<SessionFacts, "cwd" | "time" | "failure">;
  reply: ReviewReply;
  workspace: Workspace;
  history: History;
  /** From `--scope`. With none, the scope is inferred. */
  patterns: string[];
  /** A judge's ruling on the reply. */
  ruling?: Ruling;
}

export interface ReviewContext extends ReviewInput {
  /** The paths that the log may use for the workspace. */
  roots: string[];
  paths: PathResolver;
  message: ParsedMessage;
}
