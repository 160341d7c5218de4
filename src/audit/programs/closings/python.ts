import { closeTests, countBefore, readAtLines } from "./reader.ts";

export const pytest = readAtLines(
  / in \d[\d.]*(?:s| seconds)/,
  /^(?:=+ )?(no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/,
  ([line, totals = ""], at, lines) => {
    const counts = {
      passed: countBefore(totals, "passed xpassed"),
      failed: countBefore(totals, "failed error errors"),
      skipped: countBefore(totals, "skipped xfailed"),
    };
    const stops = lines
      .slice(Math.max(0, at - 3), at)
      .filter((before) => /^!+ (?:KeyboardInterrupt|Interrupted)/.test(before));
    return closeTests("pytest", at, [...stops, line], counts, stops.length > 0);
  },
);

export const unittest = readAtLines(
  /Ran \d+ tests? in /,
  /^Ran (\d+) tests? in [\d.]+s$/,
  ([line, total], at, lines) => {
    const verdict = lines.slice(at + 1, at + 4).find((after) => /^(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?$/.test(after));
    if (verdict === undefined) return undefined;
    const totals = verdict.replaceAll("expected failures", "expected").replace(/([a-z]+)=(\d+)/g, "$2 $1");
    const [failed, skipped] = [
      countBefore(totals, "failures errors successes"),
      countBefore(totals, "skipped expected"),
    ];
    const counts = { passed: Math.max(0, Number(total) - failed - skipped), failed, skipped };
    return closeTests("unittest", at, [line, verdict], counts, verdict.startsWith("FAILED"));
  },
);
