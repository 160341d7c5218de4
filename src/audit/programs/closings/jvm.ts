import { type ClosingReader, closeTests, countBefore, type Found } from "./reader.ts";

/** A module's totals. The line of a single class goes on with its time. */
const MAVEN_TOTALS =
  /^(?:\[[A-Z]+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/;

export const maven: ClosingReader = {
  hint: /Tests run: |BUILD (?:SUCCESS|FAILURE)|No tests to run|Failed to execute goal/,
  read(lines) {
    const found: Found[] = [];
    lines.forEach((line, at) => {
      const totals = MAVEN_TOTALS.exec(line);
      const goal = /^\[ERROR\] Failed to execute goal (\S+)/.exec(line)?.[1];
      if (totals) {
        const [total = 0, failures = 0, errors = 0, skipped = 0] = totals.slice(1).map(Number);
        const counts = { passed: total - failures - errors - skipped, failed: failures + errors, skipped };
        found.push({ ...closeTests("maven", at, [line], counts), isPartial: true });
      } else if (line === "[INFO] No tests to run.")
        found.push({ ...closeTests("maven", at, [line]), isPartial: true });
      else if (line === "[INFO] BUILD SUCCESS")
        found.push({ tool: "maven", purpose: "build", passed: true, lines: [line], at });
      else if (goal) {
        const purpose = /surefire|failsafe/.test(goal)
          ? "tests"
          : /checkstyle|spotless|pmd|spotbugs/.test(goal)
            ? "lint"
            : "build";
        const isCounted = found.at(-1)?.purpose === purpose && found.at(-1)?.counts?.failed;
        if (!isCounted) found.push({ tool: "maven", purpose, passed: false, lines: [line], at });
      }
    });
    return found;
  },
};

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
        const purpose = /^test$|Test$/.test(task)
          ? "tests"
          : /lint|checkstyle|spotless|detekt|pmd/i.test(task)
            ? "lint"
            : "build";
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
