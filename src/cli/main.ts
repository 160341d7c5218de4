#!/usr/bin/env node
import { codeOf } from "../input/error.ts";
import { VERSION } from "../input/version.ts";
import { reportFailure } from "./failure.ts";

// A reader that has gone, as `| head` does, must not end attempts that are being paid for.
process.stderr.on("error", () => {});
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") process.exitCode = reportFailure(error);
});
process.on("uncaughtException", (error) => process.exit(reportFailure(error)));

const args = process.argv.slice(2);
if (args[0] === "--version" || args[0] === "-V") process.stdout.write(`${VERSION}\n`);
else {
  try {
    if (args[0] !== "hook" || !(await startHook())) await (await import("./program.ts")).runProgram(args);
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}

/** Gives true if the hook has nothing more to do. */
async function startHook(): Promise<boolean> {
  // Claude Code sends its agent back to work on exit status 2, so no failure may set one.
  process.on("exit", () => {
    process.exitCode = 0;
  });
  const { hasNothingToCheck } = await import("./hook-start.ts");
  return hasNothingToCheck(args.slice(1));
}
