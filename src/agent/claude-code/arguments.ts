import type { Agent, Job } from "../adapter.ts";

/**
 * The tools are approved in advance: nobody is there to do it, and the CLI refuses root the flag that skips approval.
 */
const SANDBOXED_TOOLS = "Read,Grep,Glob,Bash,Edit,Write,Agent";

/**
 * With no sandbox, the CLI may read the workspace, write a report there, and run the commands that it deems read-only.
 */
const UNSANDBOXED_TOOLS = "Read(./**),Grep(./**),Glob(./**),Edit(./**),Agent";

/** Findings filed through this tool reach no final message, so they would be lost to the report. */
const FINDINGS_TOOL = "ReportFindings";

const SPAWNING_TOOLS = ["Agent", "Workflow"];

/** No flag makes the model delegate, so it is told to. The score's `subagents` shows whether it did. */
const DELEGATE = "You must delegate parts of this task to subagents, using the Agent tool.";

export function buildArguments({ options }: Agent, { sandboxed }: Job, settings: object): string[] {
  const denied = [FINDINGS_TOOL, ...(options.subagents === "forbid" ? SPAWNING_TOOLS : [])];
  const allowed = sandboxed ? SANDBOXED_TOOLS : UNSANDBOXED_TOOLS;
  return [
    "--print",
    "--output-format",
    "stream-json",
    "--verbose",
    "--forward-subagent-text",
    "--allowedTools",
    allowed,
    "--disallowedTools",
    denied.join(),
    "--permission-mode",
    "dontAsk",
    "--settings",
    JSON.stringify(settings),
    ...(options.model === undefined ? [] : ["--model", options.model]),
    ...(options.effort === undefined ? [] : ["--effort", options.effort]),
    ...(options.subagents === "require" ? ["--append-system-prompt", DELEGATE] : []),
    ...(options.args ?? []),
  ];
}
