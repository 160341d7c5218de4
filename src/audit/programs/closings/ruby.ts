import { closeTests, countBefore, readAtLines } from "./reader.ts";

export const rspec = readAtLines(
  /\d examples?, \d/,
  /^(\d+) examples?, \d+ failures?(?:, \d+ pending)?(, \d+ errors? occurred outside of examples)?$/,
  ([line, total, errors], at) => {
    const [failed, skipped] = [countBefore(line, "failure failures"), countBefore(line, "pending")];
    return closeTests(
      "rspec",
      at,
      [line],
      { passed: Number(total) - failed - skipped, failed, skipped },
      errors !== undefined,
    );
  },
);
