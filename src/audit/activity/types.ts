// What an agent did in a session, reduced to what claims are checked against. In each list, `at` rises. It gives the order
// in which things happened, subagents' work included, and can be compared between lists.

export interface Activity {
  commands: Command[];
  edits: FileEdit[];
  unknowns: Unknown[];
  replies: Reply[];
  /** What a read tool showed of files that may hold a command's output. */
  views?: FileView[];
  /** The folder in which the session began, if the log says. */
  cwd?: string;
}

/** A call of the shell, joined with any later calls that collected its output. */
export interface Command {
  at: number;
  turn: number;
  line: string;
  /** The start and the end of what it printed. */
  output: string;
  /** `refused` never started. `unknown` is still running, was interrupted, or has no result in the log. */
  status: "succeeded" | "failed" | "refused" | "unknown";
  /** When the last of its output came, if a later call collected it. `at` is when it started. */
  endedAt?: number;
  /** The user ran it. It has ended, though the log has no exit status for it. */
  isTyped?: boolean;
  /** The folder in which it started, if the log says. */
  folder?: string;
}

/** One program of a command line. */
export interface Program {
  /** Without quotes, redirections and leading assignments. */
  words: string[];
  /** As far as the command's status and the operators around the program tell. A pipe hides it. */
  status: "succeeded" | "failed" | "not-run" | "unknown";
  /** The files to which its output was redirected. */
  redirects: string[];
  /** Its output went to a file, or through a filter such as `grep`. */
  isFiltered: boolean;
  /** The words of each program through which its output was piped. */
  filters?: string[][];
  /** An earlier program's outcome, which the log does not show, decided whether this one ran. */
  isConditional?: boolean;
  /** The here-document or here-string that it read. */
  input?: string;
  /** Where `cd` had led within the command line. It may be relative. */
  folder?: string;
}

/** A change to a file, by a tool or by a command that is known to write it. */
export interface FileEdit {
  at: number;
  turn: number;
  /** As the call wrote it. */
  path: string;
  status: "succeeded" | "failed" | "unknown";
  /** The program that wrote it, if no tool did. */
  program?: Program;
}

export interface FileView {
  at: number;
  path: string;
  text: string;
}

/** A point at which anything may have happened that the log does not show, such as a subagent whose log is missing. */
export interface Unknown {
  at: number;
  turn: number;
  /** As a sentence for the user. */
  reason: string;
  /** What a subagent or a tool was asked, and what it answered. Without it, nothing is known of what happened. */
  about?: string;
  /** What it was, if that limits what it did: a subagent sent only to read, a tool that writes files, or another tool. */
  kind?: "reader" | "editor" | "tool";
}

/** A message after which the main agent stopped. A turn has more than one if a notice or a hook woke the agent again. */
export interface Reply {
  at: number;
  turn: number;
  text: string;
  /** What the user asked in this turn. */
  request?: string;
  time?: string;
}
