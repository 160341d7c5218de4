import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashRawOutput } from "../../src/store/seal.ts";

/** Makes an attempt's record agree with its folder again, for a test that makes its case by editing stored output. */
export function reseal(dir: string, fields: object = {}): void {
  const path = join(dir, "attempt.json");
  const record = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(path, JSON.stringify({ ...record, ...fields, hashes: hashRawOutput(dir) }));
}
