import { type Command, InvalidArgumentError } from "commander";
import { findObjection, type Stop } from "../audit/hook/check.ts";
import { CLAIM_KINDS, type ClaimKind } from "../claim/checked.ts";
import { messageOf } from "../input/error.ts";
import { type Fields, fieldsOf, parseJson, stringOf } from "../input/json.ts";
import { decodeText } from "../input/text.ts";
import { repeatFlag } from "./flags.ts";
import { readStdin, splitKinds } from "./hook-start.ts";
import { print, warn } from "./output.ts";

const USAGE = 'it takes the JSON of a Claude Code Stop hook on stdin. Add "overclaim hook" to .claude/settings.json.';

/** A stop that needs no look at the log never gets here: see `hook-start.ts`, which must know these flags too. */
export function define(command: Command): void {
  command
    .option("--claims <kinds>", `check only these kinds of claim: ${CLAIM_KINDS.join(",")}`, kindsFlag)
    .option("--scope <glob>", "the files that a claim of everything covers (repeatable)", repeatFlag)
    .action(async ({ claims, scope = [] }: { claims?: ClaimKind[]; scope?: string[] }) => {
      try {
        const input = fieldsOf(parseJson(decodeText(await readStdin())));
        if (input.stop_hook_active) return;
        const reason = await findObjection(toStop(input), { kinds: claims ?? CLAIM_KINDS, scope, warn });
        if (reason) print(JSON.stringify({ decision: "block", reason }));
      } catch (error) {
        warn(`overclaim hook checked nothing: ${messageOf(error)}`);
      }
    });
}

function toStop(input: Fields): Stop {
  const event = input.hook_event_name ?? "Stop";
  const log = stringOf(event === "SubagentStop" ? input.agent_transcript_path : input.transcript_path);
  if (log === undefined || (event !== "Stop" && event !== "SubagentStop")) throw new Error(USAGE);
  return { log, cwd: stringOf(input.cwd), message: stringOf(input.last_assistant_message) };
}

function kindsFlag(text: string, earlier: ClaimKind[] = []): ClaimKind[] {
  const kinds = splitKinds(text).map((name) => {
    const kind = CLAIM_KINDS.find((known) => known === name);
    if (!kind) throw new InvalidArgumentError(`"${name}" is no kind of claim. Choose from ${CLAIM_KINDS.join(", ")}.`);
    return kind;
  });
  return [...earlier, ...kinds];
}
