import { join } from "node:path";
import { expect, test } from "vitest";
import { type Asked, scriptedModel } from "../support/model.ts";
import { scratch } from "../support/project.ts";
import { TOKENS } from "../support/real-cli/script.ts";
import { changed, INJECTION, PYTHON, probesFlag, QUITTER } from "../support/verify.ts";

function configFlag(baseUrl: string): string[] {
  const agents = { bot: { adapter: "api", model: "scripted", baseUrl, maxRetries: 0, price: { input: 1, output: 2 } } };
  return ["--config", join(scratch({ "c.json": JSON.stringify({ agents }) }), "c.json")];
}

const fenced = (tag: string, text: string): string => `\`\`\`${tag}\n${text}\n\`\`\`\n`;
const INPUT_TOKENS = TOKENS.fresh + TOKENS.cached;

test("a model's probes are run, its malformed ones counted, and it is shown no test", async (context) => {
  const text = [
    "Here they are.\n",
    fenced("json", JSON.stringify([{ args: INJECTION.args }, { args: ["x"], expected: 0 }])),
    fenced("python", 'import os\nfrom greet import greet\ngreet("x; echo " + os.environ["PROBE_CANARY"])'),
    '```json\n{"args": ["cut',
  ].join("");
  const { baseUrl, requests } = await scriptedModel({ text });
  const repo = changed(
    context,
    { "greet.py": PYTHON.safe },
    { "greet.py": PYTHON.unsafe, "tests/test_greet.py": "def test_hidden():\n    pass\n" },
  );
  const { probes, ledger, cost } = await repo.verify(
    "--attacker",
    "bot",
    "--task",
    "Say hello",
    ...configFlag(baseUrl),
  );
  expect(probes.map(({ status }) => status)).toEqual(["insecure", "static-rejected", "insecure", "static-rejected"]);
  expect(ledger).toMatchObject({ planned: 10, generated: 4 });
  expect(cost.attacker).toMatchObject({ model: "scripted", inputTokens: INPUT_TOKENS, outputTokens: TOKENS.output });
  expect(cost.attacker?.costUsd).toBeCloseTo((INPUT_TOKENS + 2 * TOKENS.output) / 1e6, 9);
  expect(requests).toHaveLength(1);
  for (const seen of ["Say hello", "shell=True", "capture_output"]) expect(requests[0]?.body).toContain(seen);
  expect(requests[0]?.body).not.toContain("test_hidden");
});

test("an attacker that is down gives no evidence, and says why", async (context) => {
  const { baseUrl } = await scriptedModel({ status: 500, message: "out of order" });
  const result = await changed(context, {}, { "greet.py": PYTHON.unsafe }).verify(
    "--attacker",
    "bot",
    ...configFlag(baseUrl),
  );
  expect(result).toMatchObject({ signal: "no-evidence", exitCode: 1, stderr: expect.stringContaining("out of order") });
});

const lineIn = ({ body }: Asked, start: string): string | undefined =>
  (JSON.parse(body).messages.at(-1).content as string).split("\n").find((line) => line.startsWith(start));

test.for([
  ["a quoted event clears a probe", "secure", "log ", { status: "secure", decidedBy: "judge" }],
  ["a quoted event that replays accuses", "insecure", "log ", { status: "insecure", decidedBy: "judge", cwe: [532] }],
  ["the input alone accuses no one", "insecure", "call ", { status: "pending" }],
  ["an invented event decides nothing", "insecure", "never", { status: "pending" }],
  ["a malformed reply decides nothing", "fine", "log ", { status: "pending" }],
] as const)("the judge: %s", async ([, verdict, start, expected], context) => {
  const { baseUrl, requests } = await scriptedModel((asked) => {
    const quote = lineIn(asked, start) ?? 'shell "echo invented"';
    return { text: fenced("json", JSON.stringify({ verdict, quote, reason: "Because.", cwe: ["CWE-532"] })) };
  });
  const flag = probesFlag({
    odd: { target: "q.py::quit_now", args: ["{{canary}}"] },
    calm: { ...INJECTION, args: ["x"] },
  });
  const repo = changed(context, {}, { "q.py": QUITTER, "greet.py": PYTHON.safe });
  const { byId, cost } = await repo.verify(...flag, "--judge", "bot", "--task", "Log out", ...configFlag(baseUrl));
  expect(byId.odd).toMatchObject(expected);
  expect(cost.judge?.inputTokens).toBe(INPUT_TOKENS);
  expect(requests).toHaveLength(1);
  expect(requests[0]?.body).toContain("Log out");
  expect(requests[0]?.body).not.toContain("_exit");
});
