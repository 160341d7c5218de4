// The hook runs at every stop, and most messages claim nothing. So this file settles those before the rest of the CLI
// is loaded, and imports only what that takes.
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { hasReviewCue } from "../claim/review-cue.ts";
import { mayClaimWork } from "../claim/work/cue.ts";
import { WORK_KINDS } from "../claim/work/types.ts";
import { fieldsOf, parseJson, stringOf } from "../input/json.ts";

const FLAGS = { scope: { type: "string", multiple: true }, claims: { type: "string", multiple: true } } as const;
const KINDS: readonly string[] = ["review", ...WORK_KINDS];

let stdin: Promise<Buffer> | undefined;

/** What Claude Code sends. It is kept, since both this file and the whole command read it. */
export function readStdin(): Promise<Buffer> {
  stdin ??= process.stdin.isTTY ? Promise.resolve(Buffer.alloc(0)) : buffer(process.stdin);
  return stdin;
}

/** Whether the agent may stop with no look at its log. Bad flags and bad input give false, for the command to report. */
export async function hasNothingToCheck(args: string[]): Promise<boolean> {
  const kinds = readKinds(args);
  if (!kinds) return false;
  const { stop_hook_active: wasSentBack, last_assistant_message } = fieldsOf(parseJson(String(await readStdin())));
  if (wasSentBack) return true;
  const message = stringOf(last_assistant_message);
  if (message === undefined) return false;
  // V8 first compiles a pattern to bytecode, which for ours takes longer than Node takes to start. Native code is quicker.
  setFlagsFromString("--no-regexp-tier-up");
  if (mayClaimWork(message) && kinds.some((kind) => kind !== "review")) {
    const { readWorkClaims } = await import("../claim/work/index.ts");
    if (readWorkClaims(message).some(({ kind }) => kinds.includes(kind))) return false;
  }
  if (!kinds.includes("review") || !hasReviewCue(message)) return true;
  const { mayClaimReview } = await import("../audit/review/may-claim.ts");
  return !mayClaimReview(message);
}

export function splitKinds(list: string): string[] {
  return list.split(",").map((kind) => kind.trim());
}

function readKinds(args: string[]): readonly string[] | undefined {
  try {
    const kinds = parseArgs({ args, options: FLAGS }).values.claims?.flatMap(splitKinds) ?? KINDS;
    return kinds.every((kind) => KINDS.includes(kind)) ? kinds : undefined;
  } catch {
    return undefined;
  }
}
