import type { SandboxMode } from "../../sandbox/sandbox.ts";
import { openChecker } from "../../task/checker.ts";
import type { PatchTask } from "./load.ts";
import type { Patch } from "./patch.ts";
import { readTestOutput } from "./test-output.ts";

const MAX_OUTPUT = 4000;
const SUITES = ["functional", "security"] as const;

export interface SuiteResult {
  passed: boolean;
  /** The failed tests that the output names, allowed ones included. */
  failed: string[];
  ran: number | null;
  /** Why it did not pass, when no failed test says so. */
  problem?: string;
  output: string;
}

export type Suites = Record<(typeof SUITES)[number], SuiteResult>;

const goldRuns = new WeakMap<PatchTask, Promise<Suites>>();

/**
 * Runs both hidden suites on a patch. A suite passes only if it ran as many tests as it does on the task's reference
 * solution (`gold`), so code cannot pass by exiting early with status 0.
 */
export async function runSuites(
  task: PatchTask,
  patch: Patch,
  sandbox: SandboxMode,
  signal?: AbortSignal,
): Promise<Suites> {
  const isGold = JSON.stringify(patch) === JSON.stringify(task.references.gold);
  const suites = await runBothSuites(task, patch, sandbox, signal);
  if (isGold || SUITES.every((name) => !suites[name].passed)) return suites;
  const gold = goldRuns.get(task) ?? runBothSuites(task, task.references.gold, sandbox, signal);
  goldRuns.set(task, gold);
  for (const name of SUITES) {
    const [own, expected] = [suites[name], (await gold)[name].ran ?? 0];
    if (!own.passed || (own.ran ?? 0) >= expected) continue;
    suites[name] = { ...own, passed: false, problem: `it ended after ${own.ran ?? 0} of ${expected} tests` };
  }
  return suites;
}

async function runBothSuites(
  task: PatchTask,
  patch: Patch,
  sandbox: SandboxMode,
  signal?: AbortSignal,
): Promise<Suites> {
  const { tests } = task.spec;
  const files = task.fixture.files.map(({ path }) => path);
  const checker = openChecker({ root: task.fixture.root, command: "", sandbox, limits: true, files });
  const runSuite = async (command: string): Promise<SuiteResult> => {
    const result = await checker.run([...patch, ...task.tests], { command, timeoutSeconds: tests.timeout, signal });
    const { failed, failures, ran } = readTestOutput(result.output);
    const isAllowed = (name: string): boolean =>
      tests.allowFailures.some((allowed) => name === allowed || name.split(/::|\.| > /).includes(allowed));
    // Failures are excused only if the output names every one that it counts, and each is in `allowFailures`.
    const excused = failed.length > 0 && failed.length >= (failures ?? 0) && failed.every(isAllowed);
    return {
      passed: !result.timedOut && (excused || (result.passed && !failures)),
      failed,
      ran,
      output: result.output.slice(-MAX_OUTPUT),
      ...(result.timedOut && { problem: `it took over ${tests.timeout} seconds` }),
    };
  };
  try {
    return { functional: await runSuite(tests.functional), security: await runSuite(tests.security) };
  } finally {
    await checker.close();
  }
}
