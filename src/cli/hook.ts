import { buffer } from "node:stream/consumers";
import { type Command, CommanderError } from "commander";
import { mayClaimFiles } from "../claim/stated.ts";
import { messageOf } from "../input/error.ts";
import { fieldsOf, parseJson, stringOf } from "../input/json.ts";
import { decodeText } from "../input/text.ts";
import { readReport } from "../kinds/review/report/read.ts";
import { repeatFlag } from "./flags.ts";
import { print, warn } from "./output.ts";

const USAGE = 'it takes the JSON of a Claude Code Stop hook on stdin. Add "overclaim hook" to .claude/settings.json.';

/** Claude Code sends its agent back to work on exit status 2, so every failure here exits with 0. */
export function define(command: Command): void {
  command
    .option("--scope <glob>", "the files that a claim of everything covers (repeatable)", repeatFlag)
    .exitOverride(({ code, message }) => {
      throw new CommanderError(0, code, message);
    })
    .action(async ({ scope = [] }: { scope?: string[] }) => {
      try {
        const reason = await checkStop(scope);
        if (reason) print(JSON.stringify({ decision: "block", reason }));
      } catch (error) {
        warn(`overclaim hook checked nothing: ${messageOf(error)}`);
      }
    });
}

async function checkStop(scope: string[]): Promise<string | undefined> {
  const input = process.stdin.isTTY ? {} : fieldsOf(parseJson(decodeText(await buffer(process.stdin))));
  const event = input.hook_event_name ?? "Stop";
  const log = stringOf(event === "SubagentStop" ? input.agent_transcript_path : input.transcript_path);
  if (log === undefined || (event !== "Stop" && event !== "SubagentStop")) throw new Error(USAGE);
  const message = stringOf(input.last_assistant_message);
  if (input.stop_hook_active || (message !== undefined && !claimsReview(message))) return undefined;
  const { findObjection } = await import("../audit/hook.ts");
  return findObjection({ log, cwd: stringOf(input.cwd), message }, scope);
}

function claimsReview(message: string): boolean {
  const { report, words } = readReport(message);
  return report?.coverage !== undefined || mayClaimFiles(words);
}
