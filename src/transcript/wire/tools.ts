import { fieldsOf } from "../../input/json.ts";
import { CLAUDE_TOOLS, findExitCode as findClaudeExitCode } from "../claude/tools.ts";
import { outputAsSent } from "../codex/output.ts";
import { CODEX_TOOLS } from "../codex/tools.ts";
import type { LoggedCall } from "../event.ts";
import { findExitCode as findGeminiExitCode, GEMINI_TOOLS } from "../gemini/tools.ts";
import type { Output, Use } from "../messages/blocks.ts";
import { OPENCODE_TOOLS } from "../opencode/tools.ts";
import { describeCall, type ToolTable } from "../tools/describe.ts";

/** The wire does not say which CLI sent a request. Where two have a tool of one name, the arguments tell them apart. */
export function describeUse({ name, input }: Use): ReturnType<typeof describeCall> {
  const args = fieldsOf(input);
  const tables: ToolTable[] = [CLAUDE_TOOLS, CODEX_TOOLS, GEMINI_TOOLS, OPENCODE_TOOLS];
  if ("patchText" in args) tables.reverse();
  const table = tables.find((each) => Object.hasOwn(each, name) && each[name]?.(args, input));
  return describeCall(name, input, table);
}

/** A result's text and status, each read in the way of the CLI that has this tool. */
export function describeOutput({ name }: LoggedCall, { text, isError, exitCode }: Output): Omit<Output, "id"> {
  const isCodex = Object.hasOwn(CODEX_TOOLS, name) || name === "local_shell_call" || name === "write_stdin";
  const codex = isCodex ? outputAsSent(text, Number.POSITIVE_INFINITY) : undefined;
  return {
    text: codex?.text ?? text,
    isError: isError || (codex?.isError ?? false),
    exitCode: codex?.exitCode ?? exitCode ?? findClaudeExitCode(text, isError) ?? findGeminiExitCode(name, text),
  };
}
