import { posix } from "node:path";
import type { PathResolver } from "../../kinds/review/paths.ts";
import { editedPaths } from "../../transcript/action.ts";
import type { Call, Event, Result } from "../../transcript/event.ts";
import { type DiffCommand, readDiffCommand } from "./diff-command.ts";
import { type DiffOutput, readDiffOutput } from "./diff-output.ts";

/** One output that shows something of a change. With no `command`, it is a prompt or a saved diff. */
export interface DiffView extends DiffOutput {
  turn: number;
  command?: DiffCommand;
  isPrompt?: boolean;
}

/** What a log shows of changes, up to a reply. */
export interface ChangeEvidence {
  views: DiffView[];
  /** Whether some call may have shown or written a file in another way than by a diff. */
  mayHaveShown(path: string): boolean;
  /** Why anything at all may have been shown. */
  gaps: string[];
}

const HOLDS_DIFF = /diff --git |@@ -\d/;
const SAVED_DIFF = /\.(?:diff|patch)\b|tool-results\/|\/tmp\//;
const STARTS_AGENT = /(?:^|[;&|\n] *)(?:codex|claude|gemini|coderabbit|opencode) /;
/** A command that prints files which it does not name one by one. */
const PRINTS_MANY = /\b(?:cat|nl|sed|head|bat)\b[^|;&\n]{0,200}[*$]|xargs (?:-\S+ )*(?:cat|nl|sed|head)/;
const FILE_LIST =
  /(?:(?:changed|modified) files|files (?:changed|modified))[^\n]{0,20}:\s((?:\s{0,8}[-*] [^\n]{1,300})+)/i;
const MAX_INPUT = 4000;

/** Parsed once, though a session may have many reviews. */
const parsed = new WeakMap<Result, { view?: DiffView; words: string }>();

export function collectChanges(events: Iterable<Event>, paths: PathResolver): ChangeEvidence {
  const views: DiffView[] = [];
  const mentions: string[] = [];
  const gaps = new Set<string>();
  let showsMany = false;
  const isPath = (word: string): boolean =>
    /\.[a-z]{1,5}$|\/$|\*/.test(word.replace(/.*\.\./, "")) || paths.expand(word).length > 0;
  for (const event of events) {
    if (event.type === "message" && event.isRequest) views.push(...readPrompt(event.text, event.turn));
    else if (event.type === "gap") {
      if (event.call?.action.kind === "read") mentions.push(describeCall(event.call));
      else if (!event.call || /diff|show/.test(describeCall(event.call))) gaps.add(event.reason);
      else mentions.push(describeCall(event.call));
    } else if (event.type === "result") {
      const read = parsed.get(event) ?? readResult(event, isPath);
      parsed.set(event, read);
      if (read.view) views.push(read.view);
      mentions.push(read.words);
      if (event.call.action.kind !== "shell") continue;
      showsMany ||= PRINTS_MANY.test(read.words);
      if (STARTS_AGENT.test(read.words)) gaps.add("The agent started another agent, whose log is not here.");
    }
  }
  const mayHaveShown = (path: string): boolean => {
    const name = posix.basename(path).replace(/^\.\.\./, "");
    return showsMany || mentions.some((words) => words.includes(name));
  };
  return { views, mayHaveShown, gaps: [...gaps] };
}

function readResult({ call, text }: Result, isPath: (word: string) => boolean): { view?: DiffView; words: string } {
  const { action, turn } = call;
  const words = describeCall(call);
  const command = action.kind === "shell" ? readDiffCommand(action.commands.join("\n"), isPath) : undefined;
  if (command) {
    const view = { ...readDiffOutput(text, command.hasNames), turn, command };
    if (command.isReformatted) view.unplaced += text.split("\n").length;
    return { view, words: command.others.join(" ") };
  }
  if (action.kind === "shell" && /\bdifftool\b/.test(words)) {
    return { view: { files: [], unplaced: text.split("\n").length, isCut: false, hasList: false, turn }, words };
  }
  const holdsDiff = editedPaths(action).length === 0 && (HOLDS_DIFF.test(text) || SAVED_DIFF.test(words));
  return { view: holdsDiff ? { ...readDiffOutput(text, false), turn } : undefined, words };
}

function readPrompt(text: string, turn: number): DiffView[] {
  const items = FILE_LIST.exec(text)?.[1]?.replace(/^[ \t]*[-*] `?([^\s`]+).*$/gm, "$1");
  if (items === undefined && !HOLDS_DIFF.test(text)) return [];
  const outputs = [readDiffOutput(text, false), readDiffOutput(items ?? "", true)];
  return outputs.map((output) => ({ ...output, unplaced: items ? 0 : output.unplaced, turn, isPrompt: true }));
}

function describeCall({ action, input }: Call): string {
  if (action.kind === "shell") return [...action.commands, ...editedPaths(action)].join("\n");
  if (action.kind === "search" && action.over === "names") return "";
  if ("paths" in action) return action.paths.join("\n");
  // A subagent's own calls tell what it was shown.
  const showsNothing = action.kind === "delegate" || action.showsNoFiles;
  return showsNothing ? "" : (JSON.stringify(input) ?? "").slice(0, MAX_INPUT);
}
