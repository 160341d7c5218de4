import { type ClosingReader, closeTests, joinClosings, readAtLines } from "./reader.ts";

const HINT = /! +- Failed:|Test summary: |Test Run [A-Z]|No test (?:is available|matches)/;

const projects = readAtLines(
  HINT,
  /^(?:(?:Passed|Failed|Skipped)! +- Failed: +\d|Test summary: total: \d|(Test Run (?:Successful|Failed|Aborted)\.$)|(No test (?:is available in|matches the given testcase filter) ))/,
  ({ input: line, 1: heading, 2: none }, at, lines) => {
    if (none) return closeTests("dotnet test", at, [line]);
    const totals = heading
      ? lines.slice(at + 1, at + 5).filter((after) => /^(?:Passed|Failed|Skipped): \d+$/.test(after))
      : [];
    const shown = [line, ...totals];
    const count = (label: RegExp): number => Number(label.exec(shown.join(" "))?.[1] ?? 0);
    const counts = {
      passed: count(/(?:Passed|succeeded): +(\d+)/),
      failed: count(/failed: +(\d+)/i),
      skipped: count(/skipped: +(\d+)/i),
    };
    return closeTests("dotnet test", at, shown, counts, /^Failed!|^Test Run [FA]/.test(line));
  },
);

/** Each test project has a closing of its own, and these are added up. Only the terminal logger prints a summary. */
export const dotnetTest: ClosingReader = {
  hint: HINT,
  read(lines) {
    const found = projects.read(lines);
    const summaries = found.filter((closing) => closing.lines[0]?.startsWith("Test summary"));
    return summaries.length > 0 ? summaries : joinClosings(found).map((closing) => ({ ...closing, isPartial: true }));
  },
};

export const dotnetBuild = readAtLines(
  /Build (?:succeeded|FAILED|failed)/,
  /^Build (?:(succeeded)(?:\.$| (?:with .* )?in \d)|FAILED\.$|failed with .* in \d)/,
  ({ input: line, 1: succeeded }, at, lines) => {
    // The terminal logger says that the build failed when only tests did.
    if (!succeeded && lines[at - 1]?.startsWith("Test summary")) return undefined;
    return { tool: "dotnet build", purpose: "build", passed: succeeded !== undefined, lines: [line], at };
  },
);
