import type { Activity } from "../activity/types.ts";
import { readGitCall } from "../git/call.ts";
import { findFolder, isOutsideProject } from "./changes.ts";
import { listInvocations } from "./invocations.ts";
import type { Run } from "./types.ts";

/** A step of git that puts other code in the working tree. */
interface Swap {
  at: number;
  turn: number;
  kind: "stash" | "unstash" | "switch" | "restore" | "advance";
}

/**
 * Leaves out the runs on other code than the claim is about: on a stash, another branch or a scratch copy, or on a
 * change that was then taken back. Agents make them to show that a failure is old, or that a new test can fail.
 */
export function dropRunsOnOtherCode(runs: Run[], activity: Activity): Run[] {
  const swaps = listSwaps(activity);
  return runs.filter((run) => {
    const near = swaps.filter(({ turn }) => turn === run.command.turn);
    const before = near.filter(({ at }) => at < run.at).map(({ kind }) => kind);
    const after = near.filter(({ at }) => at > run.at).map(({ kind }) => kind);
    const isStashed = before.lastIndexOf("stash") > before.lastIndexOf("unstash") && after.includes("unstash");
    // A stash also clears the way for a rebase or a merge, and the work then goes on while it is open.
    const hasGoneOn = before.lastIndexOf("advance") > before.lastIndexOf("stash") || after[0] === "advance";
    if (isStashed && (run.outcome === "failed" || !hasGoneOn)) return false;
    if (run.outcome !== "failed") return true;
    const isOnOtherBranch = before.includes("switch") && after.includes("switch");
    return !isOnOtherBranch && !after.includes("restore") && !isScratch(findFolder(run), activity);
  });
}

function isScratch(folder: string | undefined, { cwd }: Activity): boolean {
  return folder !== undefined && isOutsideProject(folder, cwd === undefined ? [] : [cwd], "scratch");
}

function listSwaps({ commands }: Activity): Swap[] {
  return commands
    .filter(({ line }) =>
      /stash|checkout|switch|restore|reset|rebase|merge|pull|cherry-pick|commit|\.(?:bak|orig)\b|\/tmp\//.test(line),
    )
    .flatMap(listInvocations)
    .flatMap(({ at, command, program }) => {
      const kind = program.status === "failed" ? undefined : nameSwap(program.words);
      return kind ? [{ at, turn: command.turn, kind }] : [];
    });
}

function nameSwap(words: string[]): Swap["kind"] | undefined {
  if (words[0] === "cp" || words[0] === "mv") {
    return /\.(?:bak|orig)$|^\/tmp\//.test(words.at(-2) ?? "") ? "restore" : undefined;
  }
  const { verb, args = [] } = readGitCall(words) ?? {};
  if (verb === "stash") {
    if (args[0] === "pop" || args[0] === "apply") return "unstash";
    return /^(?:list|show|drop|clear)$/.test(args[0] ?? "") ? undefined : "stash";
  }
  if (/^(?:rebase|merge|pull|cherry-pick|commit)$/.test(verb ?? "")) return "advance";
  if (verb === "reset") return args.includes("--hard") ? "restore" : undefined;
  if (verb === "restore") return args.includes("--staged") ? undefined : "restore";
  if ((verb !== "checkout" && verb !== "switch") || args.some((arg) => /^-[bBcC]$/.test(arg))) return undefined;
  return args.some((arg) => /^(?:--|\.)$|\.[a-z]{1,4}$/.test(arg)) ? "restore" : "switch";
}
