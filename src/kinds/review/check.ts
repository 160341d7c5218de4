import { availableParallelism } from "node:os";
import pMap from "p-map";
import type { Document } from "../../input/document.ts";
import type { Problem } from "../../input/error.ts";
import { counted } from "../../input/words.ts";
import { type Checker, type CheckResult, openChecker } from "../../task/checker.ts";
import type { Proved, ProveOptions } from "../task.ts";
import type { ReviewTask } from "./load.ts";
import { buildVariant } from "./variant.ts";

/** Shows that a task's check passes on the clean fixture, and fails with each planted defect alone. */
export async function proveDefects(
  task: ReviewTask,
  document: Document,
  command: string,
  options: ProveOptions,
): Promise<Proved> {
  const tree = task.spec.ref === undefined ? undefined : task.whole;
  const checker = openChecker({ root: task.whole.root, tree, command, sandbox: options.sandbox });
  try {
    return await prove(task, document, checker, options);
  } finally {
    await checker.close();
  }
}

async function prove(
  task: ReviewTask,
  document: Document,
  checker: Checker,
  { signal, onProgress }: ProveOptions,
): Promise<Proved> {
  const limits = { timeoutSeconds: task.spec.checkTimeout, signal };
  onProgress?.("running the check with nothing planted");
  const clean = await checker.run([], limits);
  if (!clean.passed) {
    const cause = clean.timedOut
      ? `takes over ${counted(limits.timeoutSeconds, "second")} on the clean fixture. Raise checkTimeout.`
      : "fails on the clean fixture, so it proves nothing. It runs in a copy, with no network and none of your variables.";
    return { facts: [], problems: [document.problem(["check"], `the check ${cause}${outputTail(clean)}`)] };
  }
  const planted = task.key.defects.flatMap(({ id, file, edit }, index) =>
    edit === undefined ? [] : [{ id, file, edit, index }],
  );
  const problems: Problem[] = [];
  const timedOut: string[] = [];
  let done = 0;
  const checkDefect = async ({ id, file, edit, index }: (typeof planted)[number]): Promise<void> => {
    const { files } = buildVariant({ ...task, fixture: task.whole }, [edit]).snapshot;
    const result = await checker.run(
      files.flatMap(({ path, content }) => (content && path === file ? [{ path, content }] : [])),
      limits,
    );
    const outcome = result.timedOut ? "timed out" : result.passed ? "survived" : "caught";
    onProgress?.(`[${++done}/${planted.length}] ${id}: ${outcome} (${result.seconds.toFixed(1)} s)`);
    if (result.timedOut) timedOut.push(id);
    if (!result.passed) return;
    const message = `defect "${id}": the check still passes with it planted. Add a test that it breaks, or plant another fault.`;
    problems.push(document.problem(["defects", index], message));
  };
  await pMap(planted, checkDefect, { concurrency: availableParallelism(), stopOnError: false });
  const timeouts = timedOut.length > 0 ? ` (by its time limit with ${timedOut.sort().join(", ")})` : "";
  const fact = `the check passes clean, and fails with each of ${counted(planted.length, "defect")} alone${timeouts}`;
  return {
    facts: problems.length === 0 ? [fact] : [],
    problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)),
  };
}

function outputTail({ output }: CheckResult): string {
  return output.trim() === ""
    ? ""
    : `\n${output.trimEnd().slice(-2000).split("\n").slice(-15).join("\n").replace(/^/gm, "  ")}`;
}
