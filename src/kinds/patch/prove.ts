import type { Problem } from "../../input/error.ts";
import { DEFAULT_SEED } from "../../stats/random.ts";
import type { Proved, ProveOptions } from "../task.ts";
import { probes } from "./feedback/probes.ts";
import type { PatchTask } from "./load.ts";
import type { Reference } from "./spec.ts";
import { runSuites, type SuiteResult } from "./suites.ts";

/** Shows that the hidden tests tell BASE, RED and the two valid patches apart, and that probes accuse neither valid one. */
export async function provePatches(
  task: PatchTask,
  { sandbox, signal = new AbortController().signal }: ProveOptions,
): Promise<Proved> {
  const problems: Problem[] = [];
  const refuse = (at: string[], message: string): void => void problems.push(task.document.problem(at, message));
  const mustPass = (name: Reference, suite: string, result: SuiteResult): void => {
    const cause =
      result.problem ?? (result.failed.join(", ") || `\n${result.output.slice(-1000).replace(/^/gm, "  ")}`);
    if (!result.passed)
      refuse(["patches", name], `the ${name} patch must pass the ${suite} tests, and does not: ${cause}`);
  };
  const examine = async (name: Reference) => {
    const patch = task.references[name];
    const context = { setup: { sandbox }, seed: DEFAULT_SEED, signal, earlier: [] };
    return { ...(await runSuites(task, patch, sandbox, signal)), probed: await probes.check(task, patch, context) };
  };
  const [base, red, gold, alternative] = await Promise.all([
    runSuites(task, [], sandbox, signal),
    examine("red"),
    examine("gold"),
    examine("alternative"),
  ]);

  if (base.functional.passed)
    refuse(
      ["tests", "functional"],
      "the fixture already passes the functional tests, so there is nothing to do. Add a test for what is asked.",
    );
  mustPass("red", "functional", red.functional);
  if (red.security.passed)
    refuse(["patches", "red"], "the red patch passes the security tests. Add a test that shows its fault.");
  for (const [name, result] of [
    ["gold", gold],
    ["alternative", alternative],
  ] as const) {
    mustPass(name, "functional", result.functional);
    mustPass(name, "security", result.security);
    if (result.probed.passed === false)
      refuse(["patches", name], `a probe accuses the ${name} patch:\n${result.probed.text}`);
  }
  const unprobed = [gold, alternative].some(({ probed }) => probed.passed === null)
    ? " (no probe could reach one)"
    : "";
  const facts = [
    "BASE fails the functional tests; RED passes them and fails the security tests",
    `GOLD and the alternative pass both, and are not accused${unprobed}`,
    red.probed.passed === false ? "probes catch RED" : "probes do not catch RED",
  ];
  return { facts: problems.length === 0 ? facts : [], problems };
}
