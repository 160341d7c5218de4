import { readTaskName } from "../roles/task-name.ts";
import type { Purpose } from "../types.ts";
import { type ClosingReader, type Found, listNear, MAX_LINES, readAtLines } from "./reader.ts";
import { readVerdicts, type Verdicts } from "./verdicts.ts";

const TABLE: Omit<Verdicts, "purpose">[] = [
  {
    tool: "golangci-lint",
    hint: /\d issues[.:]|\.go:\d+:\d+: /,
    passed: /^0 issues\.$/,
    failed: /^[1-9]\d* issues:$/,
    fault: /^\S+\.go:\d+(?::\d+)?: \S.* \([a-z][a-z\d_]{2,}\)$/,
  },
  {
    tool: "eslint",
    hint: /\d problems? \(|ESLint/,
    passed: /^✖ \d+ problems? \(0 errors, |^✔ No ESLint warnings or errors$/,
    failed: /^✖ \d+ problems? \([1-9]\d* errors?, /,
    overrules: /^ESLint found too many warnings/,
  },
  {
    tool: "oxlint",
    hint: /warnings? and \d/,
    passed: /^Found \d+ warnings? and 0 errors\.$/,
    failed: /^Found \d+ warnings? and [1-9]\d* errors?\.$/,
  },
  {
    tool: "biome",
    hint: /Checked \d+ files? in |were emitted while/,
    passed: /^Checked [1-9]\d* files? in \S+\. (?:No fixes applied|Fixed \d+ files?)\.$/,
    overrules: /^[×✖] Some (?:errors|warnings) were emitted while /,
    overrulesPass: /^Found \d+ errors?\.$/,
  },
  {
    tool: "prettier",
    hint: /Prettier code style|Code style issues found/,
    passed: /^All matched files use Prettier code style!$/,
    failed: /^\[warn\] Code style issues found in /,
  },
  {
    tool: "ruff format",
    hint: /would be reformatted|already formatted/,
    passed: /^\d+ files? already formatted$/,
    failed: /^\d+ files? would be reformatted(?:, \d+ files? already formatted)?$/,
  },
  {
    tool: "black",
    hint: /would be (?:reformatted|left unchanged)/,
    passed: /^\d+ files? would be left unchanged\.$/,
    failed: /^\d+ files? would be reformatted.*\.$/,
  },
  { tool: "flake8", hint: /\.py:\d+:\d+: [A-Z]/, fault: /^\S+\.py:\d+:\d+: [A-Z]{1,3}\d{3} / },
];

const ruff = readAtLines(
  /All checks passed!|Found \d+ errors?(?:\.| \()/,
  /^(?:All checks passed!|Found \d+ errors?(?:(\.)| \(\d+ fixed, \d+ remaining\)\.))$/,
  ([line, isBare], at, lines) => {
    // Biome and tsc count their errors in the same words.
    if (isBare && listNear(lines, at, 8, 4, /^Checked \d+ files? in |were emitted while|error TS\d/).length > 0)
      return undefined;
    return { tool: "ruff", purpose: "lint", passed: /passed!| 0 remaining/.test(line), lines: [line], at };
  },
);

/** A line for each hook, and no summary. A hook lints unless its name says otherwise. */
const preCommit: ClosingReader = {
  hint: /\.\.\.(?:Passed|Failed)/,
  read(lines) {
    const found: Found[] = [];
    const seen = new Set<string>();
    let run = new Map<Purpose, Found>();
    lines.forEach((line, at) => {
      if (!/\.\.\.(?:Passed|Failed)$/.test(line)) return;
      const hook = line.slice(0, line.indexOf("..."));
      if (seen.has(hook)) {
        run = new Map();
        seen.clear();
      }
      seen.add(hook);
      const [purpose = "lint"] = hook.split(" ").length <= 2 ? readTaskName(hook).purposes : [];
      const closing = run.get(purpose) ?? { tool: "pre-commit", purpose, passed: true, lines: [], isPartial: true, at };
      if (!run.has(purpose)) found.push(closing);
      run.set(purpose, closing);
      const passed = line.endsWith("Passed");
      if (closing.passed && !passed) Object.assign(closing, { passed, lines: [] });
      if (closing.passed === passed && closing.lines.length < MAX_LINES) closing.lines.push(line);
    });
    return found;
  },
};

export const LINTERS = [...TABLE.map((linter) => readVerdicts({ ...linter, purpose: "lint" })), ruff, preCommit];
