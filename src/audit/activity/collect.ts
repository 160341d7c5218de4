import { editedPaths } from "../../transcript/action.ts";
import type { Call, Event, Result } from "../../transcript/event.ts";
import { listShellEdits } from "./edits.ts";
import { joinFolders } from "./folders.ts";
import { findJobId, removeLineNumbers, trackJobs } from "./jobs.ts";
import { keepEnds, readOutcome } from "./outcome.ts";
import { collectReplies } from "./replies.ts";
import { createTimeline, sortByPlace } from "./timeline.ts";
import type { Activity, Command, FileEdit, FileView } from "./types.ts";
import { collectUnknowns } from "./unknowns.ts";

const OUTPUT_FILE = /\.(?:log|out|output|txt)$/;
const FAILED_PATCH = /^(?:apply_patch verification failed|patch rejected|Failed to )/;

/** Builds a session's activity event by event, so that one pass over a log can serve other collectors too. */
export function collectActivity(): { add(event: Event): void; finish(): Activity } {
  const timeline = createTimeline();
  const [jobs, unknowns, replies] = [trackJobs(), collectUnknowns(timeline), collectReplies(timeline)];
  const commands: Command[] = [];
  const toolEdits: FileEdit[] = [];
  const views: FileView[] = [];
  const unanswered = new WeakMap<Call, { command?: Command; edits: FileEdit[] }>();
  let cwd: string | undefined;
  let turn = 1;

  function addCall(call: Call): void {
    const { action, turn } = call;
    const paths = editedPaths(action);
    const edits = paths.map((path) => timeline.place<FileEdit>({ at: 0, turn, path, status: "unknown" }));
    toolEdits.push(...edits);
    let command: Command | undefined;
    if (action.kind === "shell" && findJobId(call) === undefined) {
      const [line, folder] = [action.commands.join("\n"), joinFolders(call.cwd ?? cwd, action.folder)];
      command = timeline.place<Command>({
        at: 0,
        turn,
        line,
        output: "",
        status: "unknown",
        folder,
        isTyped: call.implicit,
      });
      commands.push(command);
    }
    if (command || edits.length > 0) unanswered.set(call, { command, edits });
  }

  /** Gives false for a result that only shows the output of an earlier command. */
  function addResult(result: Result): boolean {
    const { call, text, isError, exitCode } = result;
    const { command, edits = [] } = unanswered.get(call) ?? {};
    for (const edit of edits) edit.status = isError || exitCode || FAILED_PATCH.test(text) ? "failed" : "succeeded";
    const job = jobs.collect(result);
    markEnd(job);
    if (command) {
      const outcome = readOutcome(result);
      command.output = outcome.output;
      command.status = outcome.status;
      jobs.watch(command, outcome);
    } else if (call.action.kind === "read" && !isError && !job) {
      const path = call.action.paths.find((each) => OUTPUT_FILE.test(each));
      if (path) views.push(timeline.place({ at: 0, path, text: removeLineNumbers(keepEnds(text)) }));
    }
    return !job;
  }

  function markEnd(job: Command | undefined): void {
    if (job) timeline.mark((at) => Object.assign(job, { endedAt: at }));
  }

  return {
    add(event) {
      if (event.type === "session") cwd ??= event.cwd;
      if ("actor" in event) timeline.advance(event.actor, event.time);
      else timeline.advance("", undefined);
      if ("turn" in event && event.actor === "") turn = event.turn;
      if (event.type === "call") addCall(event);
      else if (event.type === "message" && event.role === "user") markEnd(jobs.notify(event.text));
      else if (event.type === "result" && !addResult(event)) return;
      unknowns.add(event, turn);
      replies.add(event, turn);
    },
    finish() {
      timeline.finish();
      let edits: FileEdit[] | undefined;
      return {
        commands: sortByPlace(commands),
        // Finding these parses every command, which a session with no claim does not need.
        get edits() {
          edits ??= sortByPlace([...toolEdits, ...commands.flatMap(listShellEdits)]);
          return edits;
        },
        unknowns: unknowns.finish(),
        replies: replies.finish(),
        views: sortByPlace(views),
        cwd,
      };
    },
  };
}
