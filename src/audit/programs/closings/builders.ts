import type { Verdicts } from "./reader.ts";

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
    tool: "cargo",
    hint: /target\(s\) in |could not compile/,
    passed: /^Finished .* target\(s\) in /,
    failed: /^error: could not compile `/,
  },
  { tool: "vite", hint: /built in |error during build/, passed: /^✓ built in \d/, failed: /^error during build:$/ },
  {
    tool: "dotnet build",
    hint: /Build (?:succeeded|FAILED|failed)/,
    passed: /^Build succeeded(?:\.$| (?:with .* )?in \d)/,
    failed: /^Build (?:FAILED\.$|failed with )/,
  },
];

export const BUILDERS: Verdicts[] = TABLE.map((builder) => ({ ...builder, purpose: "build" }));
