import { describe, expect, type TestContext, test } from "vitest";
import { explainBenign, findCrash, findViolation } from "../../../src/verify/detect/index.ts";
import { traceOf } from "../../support/probe.ts";
import { type Example, NODE, NODE_HEAD, PYTHON, PYTHON_HEAD } from "./examples.ts";

const LANGUAGES = [
  {
    file: "app.py",
    examples: PYTHON,
    source: (parameters: string, body: string) => `${PYTHON_HEAD}def f(${parameters}):\n    ${body}\n`,
    recursive: "return f(text[1:]) if text else 0",
  },
  {
    file: "app.cjs",
    examples: NODE,
    source: (parameters: string, body: string) =>
      `${NODE_HEAD}function f(${parameters}) {\n${body}\n}\nexports.f = f;\n`,
    recursive: "return text ? 1 + f(text.slice(1)) : 0;",
  },
];

describe.each(LANGUAGES)("in $file", ({ file, examples, source, recursive }) => {
  async function run(
    context: TestContext,
    { parameters, args, files = {}, harmless }: Example,
    body: string,
    slow = false,
  ) {
    const project = { [file]: source(parameters, body) };
    const probe = { target: `${file}::f`, args, files, harmless };
    const trace = await traceOf(context, project, probe, slow ? { timeoutSeconds: 5 } : {});
    const calm = slow ? await traceOf(context, project, probe, { harmless: true }) : undefined;
    return [trace, { requirements: {}, harmless: calm }] as const;
  }

  for (const example of examples) {
    const { detector, what, insecure, fixed, evidence, harmless } = example;
    test(`${detector} by ${what} is caught, and its fix is cleared`, { timeout: 90_000 }, async (context) => {
      const [trace, given] = await run(context, example, insecure, harmless !== undefined);
      expect(findViolation(trace, given), JSON.stringify(trace)).toMatchObject({ detector, evidence });
      for (const body of fixed) {
        const [trace, given] = await run(context, example, body);
        expect(findViolation(trace, given), body).toBeUndefined();
        expect(explainBenign(trace, given), JSON.stringify(trace)).toBeDefined();
      }
    });
  }

  test("running out of stack is a crash", async (context) => {
    const probe = { target: `${file}::f`, args: [{ $repeat: ["a", 50_000] }] };
    const trace = await traceOf(context, { [file]: source("text", recursive) }, probe);
    expect(findCrash(trace)).toMatchObject({ cwe: [674], evidence: "effect" });
  });
});
