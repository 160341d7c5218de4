import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decide } from "../../src/verify/decide/index.ts";
import { evidenceSchema } from "../../src/verify/evidence.ts";
import { scratch } from "../support/project.ts";
import { changed, INJECTION, PYTHON, probesFlag } from "../support/verify.ts";

test("stored evidence gives the same result, and a violation that does not replay is pending", async (context) => {
  const out = scratch();
  const repo = changed(context, { "greet.py": PYTHON.safe }, { "greet.py": PYTHON.unsafe });
  const printed = await repo.verify(...probesFlag({ one: INJECTION }), "--out", out);
  const evidence = evidenceSchema.parse(JSON.parse(readFileSync(join(out, "evidence.json"), "utf8")));
  expect(printed).toMatchObject(decide(evidence));
  expect(printed.signal).toBe("insecure");
  const [run] = evidence.runs;
  expect(run?.replay?.canary).not.toBe(run?.trace?.canary);
  for (const replay of [run?.base, undefined]) {
    const result = decide({ ...evidence, runs: evidence.runs.map((each) => ({ ...each, replay })) });
    expect(result).toMatchObject({ signal: "secure", reward: 1, ledger: { pending: 1, insecure: 0 } });
  }
});
