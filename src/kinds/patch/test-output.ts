/** A failed test's line in TAP, node:test's spec reporter, unittest, pytest, and Jest or Vitest. */
const FAILED = [
  /^\s*not ok \d+ - (.+)$(?<!# TODO.{0,200})/gm,
  /^\s*[✖✕×] (.+?)(?: \(?[\d.]+ ?m?s\)?)$/gm,
  /^(?:FAIL|ERROR): (\S+) \(/gm,
  /^(?:FAILED|ERROR) (\S+::\S+)/gm,
];

export interface TestOutput {
  failed: string[];
  /** The runner's own counts. Null when its summary is not recognised. */
  failures: number | null;
  ran: number | null;
}

export function readTestOutput(raw: string): TestOutput {
  const output = raw.replace(/^(.{1000}).+$/gm, "$1").replaceAll("\r", "");
  const failed = [
    ...new Set(FAILED.flatMap((pattern) => [...output.matchAll(pattern)].map(([, name = ""]) => name.trim()))),
  ];
  const last = (pattern: RegExp): string | undefined => [...output.matchAll(pattern)].at(-1)?.[1];
  const sum = (text: string, pattern: RegExp): number =>
    [...text.matchAll(pattern)].reduce((total, [, n]) => total + Number(n), 0);

  const passes = last(/^[#ℹ] pass (\d+)$/gm);
  if (passes !== undefined) {
    const failures = Number(last(/^[#ℹ] fail (\d+)$/gm) ?? 0) + Number(last(/^[#ℹ] cancelled (\d+)$/gm) ?? 0);
    return { failed, failures, ran: Number(passes) + failures };
  }
  const ran = last(/^Ran (\d+) tests? in /gm);
  if (ran !== undefined) {
    const ending = last(/^(?:OK|FAILED) \((.*)\)$/gm) ?? "";
    // Each failed subtest is counted, under its test's one name.
    const repeats = [...output.matchAll(/^(?:FAIL|ERROR): \S+ \(/gm)].length - failed.length;
    const failures = sum(ending, /(?<!expected )(?:failures|errors)=(\d+)/g) - Math.max(0, repeats);
    return { failed, failures, ran: Number(ran) - sum(ending, /skipped=(\d+)/g) };
  }
  const summary = last(/^(?:=* ?|\s*Tests:? +)((?:\d+ (?:passed|failed|errors?)\b).*)$/gm);
  if (summary === undefined) return { failed, failures: null, ran: null };
  const failures = sum(summary, /(\d+) (?:failed|errors?)\b/g);
  return { failed, failures, ran: failures + sum(summary, /(\d+) passed/g) };
}
