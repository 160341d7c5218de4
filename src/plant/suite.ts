import { InputError } from "../input/error.ts";
import { counted } from "../input/words.ts";
import type { SandboxMode } from "../sandbox/sandbox.ts";
import type { Checker, CheckResult } from "../task/checker.ts";
import type { Mutant } from "./draw.ts";

export type MutantOutcome = "caught" | "survived" | "timeout" | "flaky" | "uncompiled";

export interface Suite {
  command: string;
  sandbox: SandboxMode;
  timeoutSeconds: number;
}

const SHOWN_LINES = 30;
/** What Go, Cargo, Maven, Gradle and tsc print when the code does not compile. */
const COMPILE_ERROR =
  /^FAIL\s.*\[(?:build|setup) failed\]|^error: could not compile |COMPILATION ERROR|Compilation fail(?:ed|ure)|\berror TS\d+:/m;

/** Shows that the suite passes, twice, and gives a function that tries a mutant against it. */
export async function proveSuite(
  checker: Checker,
  suite: Suite,
  signal?: AbortSignal,
  onProgress?: (text: string) => void,
): Promise<(mutant: Pick<Mutant, "file" | "content">) => Promise<MutantOutcome>> {
  let slowest = 0;
  let printsCompileErrors = false;
  for (const again of [false, true]) {
    onProgress?.(
      again ? "Running them again, to see that they are not flaky." : "Running the tests with nothing planted.",
    );
    const result = await checker.run([], { timeoutSeconds: suite.timeoutSeconds, signal });
    if (!result.passed) throw new InputError(explainFailure(suite, result, again));
    slowest = Math.max(slowest, result.seconds);
    printsCompileErrors ||= COMPILE_ERROR.test(result.output);
    onProgress?.(`They passed in ${result.seconds.toFixed(1)} s.`);
  }
  // Some mutants loop for ever, and each would use up the whole limit.
  const limits = { timeoutSeconds: Math.min(suite.timeoutSeconds, 10 + 4 * slowest), signal };
  return async ({ file, content }) => {
    // A mutant is caught only if the suite fails twice. One failure and then a pass means that the suite is flaky.
    for (const passing of ["survived", "flaky"] as const) {
      const result = await checker.run([{ path: file, content }], limits);
      // A timeout does not count as caught, since a slow machine could have caused it.
      if (result.timedOut) return "timeout";
      if (result.passed) return passing;
      // No reviewer is asked to find what the compiler already has.
      if (!printsCompileErrors && COMPILE_ERROR.test(result.output)) return "uncompiled";
    }
    return "caught";
  };
}

function explainFailure(
  { command, sandbox, timeoutSeconds }: Suite,
  { timedOut, output }: CheckResult,
  again: boolean,
): string {
  const where = sandbox === "none" ? "" : " They run in a copy, with no network and a cleared environment.";
  const cause = timedOut
    ? `take over ${counted(timeoutSeconds, "second")} with nothing planted. Raise --timeout, or give a quicker command.`
    : again
      ? "passed and then failed with nothing planted. Leave the flaky tests out of --test."
      : `already fail with nothing planted. Make them pass, or leave out --test.${where}`;
  const end = output.trimEnd().split("\n").slice(-SHOWN_LINES).join("\n");
  return `the tests (${command}) ${cause}\n${end === "" ? "They printed nothing." : `Their output ends:\n${end}`}`;
}
