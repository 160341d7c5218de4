/** What a tool call did, in terms that every log format shares. Paths are as the call wrote them. */
export type Action = Read | Search | Shell | Edit | Delegate | Other;

interface AnyAction {
  /** The folder that the call's own arguments told it to work in. It may be relative. */
  folder?: string;
}

export interface Read extends AnyAction {
  kind: "read";
  paths: string[];
  /** The first and last line asked for. It may be one line too long, as tools count an offset from 0 or from 1. */
  lines?: [number, number];
  /** The tool may alter the lines that it prints, for example by expanding tabs. */
  reformats?: boolean;
}

export interface Search extends AnyAction {
  kind: "search";
  /** Files and folders to look in. With none, it is the current folder. */
  paths: string[];
  pattern?: string;
  /** `names` is a listing or a glob, which shows no line of any file. */
  over: "contents" | "names";
}

export interface Shell extends AnyAction {
  kind: "shell";
  /** Command lines. Only a script can have more than one, and each then starts in `folder`. */
  commands: string[];
  /** The exact words, when the program was started with no shell. */
  argv?: string[];
  /** The shell stays in the folder that this call leaves it in. */
  keepsFolder?: boolean;
  /** Set when a script ran the commands and chose what to print. `doesMore` when they are not all that it did. */
  script?: { doesMore: boolean };
  /** The files changed by a patch that the command or script holds. */
  patched?: string[];
}

export interface Edit extends AnyAction {
  kind: "edit";
  paths: string[];
  /** The file's whole new text, when the call gives it. */
  content?: string;
  /** Nothing is known of what the result shows. Without this, it can only show lines of `paths`. */
  unknownOutput?: boolean;
}

/** Starts a subagent, whose own events have another `actor`. */
export interface Delegate extends AnyAction {
  kind: "delegate";
  prompt?: string;
}

export interface Other extends AnyAction {
  kind: "other";
  /** The tool is known to show no file's text, as with a to-do list. */
  showsNoFiles?: boolean;
}

/** The files that an action is known to change. What a shell command changes without a patch is not known. */
export function editedPaths(action: Action): string[] {
  if (action.kind === "edit") return action.paths;
  return action.kind === "shell" ? (action.patched ?? []) : [];
}
