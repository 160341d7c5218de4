import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../input/error.ts";
import type { Round } from "../store/attempt-record.ts";
import type { Failure } from "../transcript/event.ts";
import { readOutput } from "../transcript/output.ts";

type LogFacts = Pick<Round, "logs" | "failure" | "model" | "cliVersion" | "usage">;

/** What an agent's raw output says of its run. It never throws, as the output is already paid for. */
export function readLogFacts(dir: string, named: string[], reported: Failure | undefined): LogFacts {
  const logs = named.filter((log) => existsSync(join(dir, log)));
  try {
    const { failure, model, cliVersion, usage } = readOutput(logs.map((log) => join(dir, log)));
    // An API's own error says more than the exit status that followed from it.
    const apiFailure = failure?.cause !== "process" && reported?.cause === "process" ? failure : undefined;
    return { logs, failure: apiFailure ?? reported ?? failure, model, cliVersion, usage };
  } catch (error) {
    return {
      logs,
      failure: reported ?? { cause: "process", message: `The output cannot be read: ${messageOf(error)}` },
    };
  }
}
