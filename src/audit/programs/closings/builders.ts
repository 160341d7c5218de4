import { readVerdicts, type Verdicts } from "./verdicts.ts";

const TABLE: Omit<Verdicts, "purpose">[] = [
  {
    tool: "tsc",
    hint: /error TS\d|Found \d+ errors? in /,
    failed: /^Found [1-9]\d* errors? in (?:\d+ files\.|the same file, .*|\S+:\d+)$/,
    fault: /^(?:\S+(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: /,
  },
  {
    tool: "mypy",
    hint: /source files?|errors prevented/,
    passed: /^Success: no issues found in \d+ source files?$/,
    failed: /^Found \d+ errors? in \d+ files? \((?:checked|errors prevented)/,
  },
  {
    tool: "pyright",
    hint: /\d (?:information|note)s?\b/,
    passed: /^0 errors, \d+ warnings?, \d+ (?:information|note)s?$/,
    failed: /^[1-9]\d* errors?, \d+ warnings?, \d+ (?:information|note)s?$/,
  },
  { tool: "esbuild", hint: /⚡ Done in |✘ \[ERROR\]/, passed: /^⚡ Done in \d/, fault: /^✘ \[ERROR\] / },
  { tool: "vite", hint: /built in |error during build/, passed: /^✓ built in \d/, failed: /^error during build:$/ },
];

export const BUILDERS = TABLE.map((builder) => readVerdicts({ ...builder, purpose: "build" }));
