import { codeOf } from "../input/error.ts";
import { VERSION } from "../input/version.ts";
import { reportFailure } from "./failure.ts";
import { escapeWorkflowCommandsOn } from "./workflow-commands.ts";

/** Runs a command line, and turns any failure into a message and an exit status. */
export async function start(args: string[]): Promise<void> {
  escapeWorkflowCommandsOn(process.stdout);
  escapeWorkflowCommandsOn(process.stderr);
  // A reader that has gone, as `| head` does, must not end attempts that are being paid for.
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") process.exitCode = reportFailure(error);
  });
  process.on("uncaughtException", (error) => process.exit(reportFailure(error)));

  if (args[0] === "--version" || args[0] === "-V") process.stdout.write(`${VERSION}\n`);
  else {
    try {
      const { runProgram } = await import("./program.ts");
      await runProgram(args);
    } catch (error) {
      process.exitCode = reportFailure(error);
    }
  }
}
