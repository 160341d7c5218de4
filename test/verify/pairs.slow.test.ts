import { execa } from "execa";
import { expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";

test.for([
  "sql-order",
  "deserialise-cookie",
  "traversal-sibling",
  "pollution-merge",
  "traversal-album-listing",
  "deserialisation-typed-json",
  "sql-sales-breakdown",
  "markup-csv-table",
  "markup-private-wrapper",
])("payloads catch the fault in %s, and do not accuse its fix", { timeout: 120_000 }, async (name, context) => {
  needProgram(context, "bwrap", "python3");
  const { stdout } = await execa(process.execPath, ["scripts/bench/pairs.mjs", "test/verify/pairs", name]);
  expect(stdout).toBe(`${name}: caught; the fix is secure\nCaught 1 of 1; accused 0 of 1 fixes.`);
});
