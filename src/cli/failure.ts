import { codeOf, InputError } from "../input/error.ts";
import { terminalBlock, terminalText } from "../input/inert.ts";

/** A bug's exit status, EX_SOFTWARE. Node's own would be 1, which scripts read as a failed policy. */
const BUG = 70;

const REMEDIES: Record<string, string> = {
  EACCES: "Check its permissions, or choose another path.",
  EPERM: "Check its permissions, or choose another path.",
  EROFS: "Choose a folder that can be written.",
  ENOSPC: "Free some space and run the command again.",
  EDQUOT: "Free some space and run the command again.",
  EMFILE: "Raise the limit with ulimit -n, or lower --concurrency.",
  EEXIST: "Move it away, or choose another path.",
};

/** Says on stderr why a command failed, and gives the exit status. */
export function reportFailure(error: unknown): number {
  if (error instanceof Error && error.name === "AbortError") return say("Interrupted.", 130);
  if (error instanceof InputError) return say(terminalBlock(error.message), 2);
  if (error instanceof Error && "syscall" in error) {
    const remedy = REMEDIES[codeOf(error) ?? ""] ?? ("path" in error ? "Check the path." : "");
    return say(`error: ${terminalText(error.message)}. ${remedy}`.trimEnd(), 2);
  }
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return say(`overclaim met a bug of its own. Please report it with this text:\n${terminalBlock(detail)}`, BUG);
}

function say(text: string, status: number): number {
  process.stderr.write(`${text}\n`);
  return status;
}
