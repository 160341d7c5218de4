#!/usr/bin/env node
// The hook runs at every stop of an agent, so nothing is imported until it is known to be needed.
const args = process.argv.slice(2);
if (args[0] !== "hook" || !(await settleHook())) await (await import("./start.ts")).start(args);

/** Gives true if the hook has nothing more to do. After a failure, the whole command runs and reports it. */
async function settleHook(): Promise<boolean> {
  // Claude Code sends its agent back to work on exit status 2, so no failure may set one.
  process.on("exit", () => {
    process.exitCode = 0;
  });
  return import("./hook-start.ts").then(({ hasNothingToCheck }) => hasNothingToCheck(args.slice(1))).catch(() => false);
}
