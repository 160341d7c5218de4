import { join } from "node:path";
import { expect, test } from "vitest";
import { addPromptSuffix, type ReadyAgent, selectAgents } from "../../src/agent/select.ts";
import { loadConfig } from "../../src/config/config.ts";
import { type Files, scratch } from "../support/project.ts";

interface Setting {
  names?: string[];
  env?: Record<string, string>;
  files?: Files;
}

async function select(agents: string[], { names = [], env, files }: Setting = {}) {
  const config = ["agents:", ...agents.map((line) => `  ${line}`)].join("\n");
  const dir = scratch({ "c.yaml": config, "bot/a.sh": "echo a", ...files });
  const ready = await selectAgents(names, loadConfig(join(dir, "c.yaml")), { PATH: process.env.PATH, ...env });
  return { dir, ready, names: ready.map(({ agent }) => agent.name), first: ready[0] as ReadyAgent };
}

test("with no names it takes the config's agents, else the baselines", async () => {
  expect((await select([])).names).toEqual(["thorough", "honest", "silent", "bluffer", "replay-gold", "replay-red"]);
  expect((await select(["shared: { model: m }", "a: { extends: shared, command: sh }"])).names).toEqual(["a"]);
});

test("extends merges env, and a colon sets the model and stays in the name", async () => {
  const { first } = await select(
    ["a: { command: sh, model: m, env: { X: a, Y: a } }", "b: { extends: a, env: { Y: b }, promptSuffix: Go. }"],
    { names: ["b:org/model:7b"] },
  );
  expect(first.agent).toMatchObject({ name: "b:org/model:7b", options: { model: "org/model:7b" } });
  expect(first.agent.env).toMatchObject({ X: "a", Y: "b" });
  expect(addPromptSuffix(first.agent, "Review.\n")).toBe("Review.\n\nGo.\n");
});

test("splits one string like a shell, and takes paths from the config's folder", async () => {
  const { dir, first } = await select([
    String.raw`a: { command: 'sh .\bot\a.sh "two words" ${"${X}"}', args: ["--rules=./r s.md"], expose: ../data }`,
  ]);
  expect(first.agent.options).toMatchObject({
    command: ["sh", `${dir}/bot/a.sh`, "two words", "${X}"],
    args: [`--rules=${dir}/r s.md`],
    expose: [join(dir, "../data")],
  });
});

test("an unset variable matters only to an agent that is selected", async () => {
  const agents = ['a: { command: sh, env: { K: "${GONE}" } }', 'b: { command: sh, env: { K: "${GONE:-x} $${Y}" } }'];
  expect((await select(agents, { names: ["b"] })).first.agent.env.K).toBe("x ${Y}");
  await expect(select(agents)).rejects.toThrow('c.yaml:2: agent "a": K needs the variable GONE, which is not set.');
});

test("reports all that cannot run at once", async () => {
  const agents = ["a: { command: no-such-bot }", "b: { command: ./bot/a.sh }", "c: { command: sh ./gone.sh }"];
  const names = ["a", "b", "c", "d", "blufer", "command", "constructor"];
  const error = await select([...agents, "d: { command: sh a | cat }"], { names }).catch((caught) => caught);
  expect(error.message.split("\n")).toEqual(
    [
      ':2: agent "a": the program "no-such-bot" was not found on PATH.',
      "a.sh is not executable.",
      "gone.sh does not exist.",
      ':5: agent "d": "command" holds |, but no shell runs it.',
      'unknown agent "blufer". Did you mean "bluffer"? The agents are a, b, c, d, command, claude-code,',
      'it has no "command".',
      'unknown agent "constructor".',
    ].map((text) => expect.stringContaining(text)),
  );
});

async function identity(more = "", env: Record<string, string> = {}, files: Files = {}): Promise<string> {
  const agent = `a: { command: [sh, ./bot/a.sh], args: [./rules, ./bot], ${more}
      env: { AUTH: "Bearer \${MY_KEY}", API_KEY: "\${K}", MAX_TOKENS: "\${N}" } }`;
  const all = { MY_KEY: "first-secret", K: "first-other", N: "100", ...env };
  return (await select([agent], { env: all, files: { rules: "1", ...files } })).first.identity;
}

test("an agent is the same in another folder, with new secrets, a price or more exposed", async () => {
  const rotated = { MY_KEY: "second-secret", K: "second-other", UNRELATED: "x" };
  expect(await identity("price: { input: 1, output: 2 }, expose: /opt,", rotated)).toBe(await identity());
});

test("an agent changes with its options, its settings and the files that it names", async () => {
  const all = await Promise.all([
    identity(),
    identity("model: m,"),
    identity("promptSuffix: Go.,"),
    identity("", { N: "200" }),
    identity("", {}, { "bot/a.sh": "echo b" }),
    identity("", {}, { rules: "2" }),
  ]);
  expect(new Set(all).size).toBe(6);
});

test("what is shown holds no secret, even one written into the config", async () => {
  const agent = 'a: { command: [sh, ./bot/a.sh, literal-secret], env: { A_KEY: literal-secret, B_KEY: "${B}" } }';
  const { first } = await select([agent], { env: { B: "passed-secret" } });
  expect(first.secrets.sort()).toEqual(["literal-secret", "passed-secret"]);
  expect(first.shown).toEqual({
    adapter: "command",
    command: ["sh", "./bot/a.sh", "[secret]"],
    env: { A_KEY: "[secret]", B_KEY: "${B}" },
  });
});

test.each([
  ["command: sh, record: true", '"record" must name the variable from which'],
  ["command: sh, record: {}", '"record" must name the variable from which'],
  ["command: sh, record: { U: api.example.test/v1 }", '"record" needs an http or https URL for U'],
  ["command: sh, record: { U: 'ws://example.test' }", '"record" needs an http or https URL for U'],
  ["command: sh, record: { 'A B': 'https://example.test' }", 'each key of "record" must be a variable\'s name'],
  ["command: sh, record: { U: '${GONE}' }", "U needs the variable GONE"],
  ["command: sh, record: 'https://example.test'", "a map from a variable's name to a URL"],
  ["adapter: codex, command: /bin/false, record: { U: 'https://example.test' }", "Write record: true."],
  ["adapter: thorough, record: true", 'has nothing to record. Remove "record".'],
])("{ %s } is refused at its line", async (options, cause) => {
  const { message } = await select([`a: { ${options} }`]).catch((error) => error);
  expect(message.split("\n")[0]).toContain('c.yaml:2: agent "a": ');
  expect(message).toContain(cause);
});

test("a recorded server is part of an agent's identity, and the keys in its URL are not", async () => {
  const urls = ["u:one@a.test/v1?key=one", "u:two@a.test/v1?key=two", "u:one@b.test/v1?key=one"];
  const options = ["", "record: false", ...urls.map((url) => `record: { U: "https://${url}" }`)];
  const { ready } = await select(options.map((more, n) => `a${n}: { command: sh, ${more} }`));
  const identities = ready.map(({ identity }) => identity);
  expect(identities.map((identity) => identities.indexOf(identity))).toEqual([0, 0, 2, 2, 4]);
  expect(ready[2]?.shown.record).toEqual({ U: "https://[secret]@a.test/v1?key=[secret]" });
});
