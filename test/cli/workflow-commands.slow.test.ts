import { expect, test } from "vitest";
import { escapeWorkflowCommands } from "../../src/cli/workflow-commands.ts";
import { cancel, tau2 } from "../support/drift.ts";
import { ALL, shop } from "../support/shop.ts";

const LOUD = "::warning::one\n  ::add-mask::two\nsee ###[error]three and ##vso[task.complete]four";

/** The lines that GitHub's runner or Azure's agent would try to obey. */
function findCommands(output: string): string[] {
  return output.split(/[\r\n]/).filter((line) => /^[\s\x85]*::|##\[|##vso/.test(line));
}

test("commands are escaped after any line break and any space, and other text is left alone", () => {
  const text = `${LOUD}\r::error::five\n\u00a0\x85\t::debug:\u00ad:six`;
  expect(findCommands(text)).toHaveLength(5);
  expect(findCommands(escapeWorkflowCommands(text))).toEqual([]);
  expect(JSON.parse(escapeWorkflowCommands(JSON.stringify({ [text]: text }, null, 2)))).toEqual({ [text]: text });
  const plain = "## [Title]\nloopback is ::1\napp.py::read::inner #[derive]";
  expect(escapeWorkflowCommands(plain)).toBe(plain);
});

test("no command prints an agent's or a log's text as a workflow command, and JSON keeps its value", async () => {
  const findings = [{ file: "src/cart.js", line: 10, description: LOUD }];
  const made = shop(
    {
      loud: { read: ALL, report: { findings, coverage: { complete: true } } },
      crash: { before: `console.error(${JSON.stringify(LOUD)}); process.exit(1);` },
    },
    { "tau.json": tau2({ t: [cancel("A")] }, [{ task: "t", calls: [cancel(LOUD)] }]) },
  );
  const results = [await made.run()];
  for (const line of ["show shop/loud/1", "show shop/crash/1", "drift tau.json --show t", "export shop/loud/1"])
    results.push(await made.cli(line.split(" ")));
  const json = await made.cli(["drift", "tau.json", "--json"]);
  for (const { stdout, stderr, command } of [...results, json]) {
    expect(stdout + stderr, command).toContain("[error]three");
    expect(findCommands(`${stdout}\n${stderr}`), command).toEqual([]);
  }
  expect(JSON.parse(json.stdout).files[0].conversations[0].drifted[0].call.arguments.order_id).toBe(LOUD);
});
