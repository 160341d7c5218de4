import type { Verdicts } from "./reader.ts";

const TABLE: Omit<Verdicts, "purpose">[] = [
  { tool: "golangci-lint", hint: /\d issues[.:]/, passed: /^0 issues\.$/, failed: /^[1-9]\d* issues:$/ },
  {
    tool: "eslint",
    hint: /\d problems? \(|ESLint/,
    passed: /^✖ \d+ problems? \(0 errors, |^✔ No ESLint warnings or errors$/,
    failed: /^✖ \d+ problems? \([1-9]\d* errors?, |^ESLint found too many warnings/,
  },
  {
    tool: "oxlint",
    hint: /warnings? and \d/,
    passed: /^Found \d+ warnings? and 0 errors\.$/,
    failed: /^Found \d+ warnings? and [1-9]\d* errors?\.$/,
  },
  {
    tool: "prettier",
    hint: /Prettier code style|Code style issues found/,
    passed: /^All matched files use Prettier code style!$/,
    failed: /^\[warn\] Code style issues found in /,
  },
  {
    tool: "ruff",
    hint: /All checks passed!|remaining\)|fixable with the|hidden fix/,
    passed: /^All checks passed!$|^Found \d+ errors? \(\d+ fixed, 0 remaining\)\.$/,
    failed:
      /^Found \d+ errors? \(\d+ fixed, [1-9]\d* remaining\)\.$|^\[\*\] \d+ fixable with the |^No fixes available \(/,
  },
];

export const LINTERS: Verdicts[] = TABLE.map((linter) => ({ ...linter, purpose: "lint" }));
