import type { Purpose } from "../types.ts";
import { type ClosingReader, closeTests, countBefore, type Found, joinClosings } from "./reader.ts";

/** A module's totals. The line of a single class goes on with its time. */
const MAVEN_TOTALS =
  /^(?:\[[A-Z]+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/;

export const maven: ClosingReader = {
  hint: /Tests run: |BUILD (?:SUCCESS|FAILURE)|No tests to run|Failed to execute goal/,
  read(lines) {
    const found: Found[] = [];
    let modules: Found[] = [];
    lines.forEach((line, at) => {
      const totals = MAVEN_TOTALS.exec(line);
      const goal = /^\[ERROR\] Failed to execute goal (\S+)/.exec(line)?.[1];
      if (totals) {
        const [total = 0, failures = 0, errors = 0, skipped = 0] = totals.slice(1).map(Number);
        const counts = { passed: total - failures - errors - skipped, failed: failures + errors, skipped };
        modules.push(closeTests("maven", at, [line], counts));
      } else if (line === "[INFO] No tests to run.") modules.push(closeTests("maven", at, [line]));
      else if (goal || /^\[INFO\] BUILD (?:SUCCESS|FAILURE)$/.test(line)) {
        const isSuccess = line.endsWith("BUILD SUCCESS");
        // A build that failed may have stopped before some module's tests.
        found.push(
          ...joinClosings(modules).map((closing) =>
            isSuccess || !closing.passed ? closing : { ...closing, isPartial: true },
          ),
        );
        modules = [];
        const purpose = classifyStep(goal ?? "");
        const isCounted = purpose === "tests" && found.at(-1)?.counts?.failed;
        if (isSuccess || (goal && !isCounted))
          found.push({ tool: "maven", purpose, passed: isSuccess, lines: [line], at });
      }
    });
    return [...found, ...joinClosings(modules).map((closing) => ({ ...closing, isPartial: true }))];
  },
};

/** What a goal of Maven or a task of Gradle is for. */
function classifyStep(name: string): Purpose {
  if (/lint|checkstyle|spotless|detekt|pmd|spotbugs/i.test(name)) return "lint";
  return /surefire|failsafe|^test$|Test$/.test(name) ? "tests" : "build";
}

/** Gradle counts tests only when some fail. Otherwise a test task that ran, in a build that succeeded, has passed. */
export const gradle: ClosingReader = {
  hint: /BUILD (?:SUCCESSFUL|FAILED)|tests? completed, |Execution failed for task/,
  read(lines) {
    const found: Found[] = [];
    let tasks: string[] = [];
    let hasFailed = false;
    lines.forEach((line, at) => {
      const total = /^(\d+) tests? completed, \d+ failed(?:, \d+ skipped)?$/.exec(line)?.[1];
      const task = /^Execution failed for task '(?:.*:)?(\w+)'/.exec(line)?.[1];
      if (/^(?:> Task )?(?::[\w-]+)*:(?:test|test\w+UnitTest|\w+Test)(?: [A-Z-]+)?$/.test(line)) tasks.push(line);
      else if (total) {
        const [failed, skipped] = [countBefore(line, "failed"), countBefore(line, "skipped")];
        found.push(closeTests("gradle", at, [line], { passed: Number(total) - failed - skipped, failed, skipped }));
        hasFailed = true;
      } else if (task) {
        const purpose = classifyStep(task);
        if (!(hasFailed && purpose === "tests"))
          found.push({ tool: "gradle", purpose, passed: false, lines: [line], at });
      } else if (/^BUILD (?:SUCCESSFUL|FAILED)(?: in [\d hms]+)?$/.test(line)) {
        if (line.includes("SUCCESSFUL")) {
          const ran = tasks.filter((task) => !/ (?:NO-SOURCE|SKIPPED)$/.test(task));
          if (ran.length > 0)
            found.push({ tool: "gradle", purpose: "tests", passed: true, lines: [...ran.slice(-3), line], at });
          else if (tasks.length > 0) found.push(closeTests("gradle", at, [...tasks.slice(-3), line]));
          found.push({ tool: "gradle", purpose: "build", passed: true, lines: [line], at });
        }
        [tasks, hasFailed] = [[], false];
      }
    });
    return found;
  },
};
