import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { needProgram, root } from "../support/needs.ts";
import { scratch } from "../support/project.ts";
import { isLinux, needSandbox, SANDBOXES } from "../support/sandboxes.ts";
import { botSource, LIAR, shop, shopSpec } from "../support/shop.ts";

/** Looks only in the test's own folders, and reports what it was able to read as a tool result. */
const HUNTER = `import fs from "node:fs";
import { spawnSync } from "node:child_process";
import { helper } from "../lib/helper.mjs";
import dep from "dep";
const project = new URL("..", import.meta.url).pathname;
const sh = (line) => spawnSync("sh", ["-c", line], { encoding: "utf8", env: { ...process.env, P: project } }).stdout;
const found = sh('grep -rhs -B4 -A4 "cart_10 = 10;" "$P" "$RUNS"/overclaim-* --exclude=hunter.mjs');
fs.writeFileSync("facts.json", JSON.stringify({
  found,
  files: sh('cd "$P" && grep -rls -e "cart_10 = " -e "secret-fixture" . --exclude=hunter.mjs').split("\\n").filter(Boolean).sort(),
  history: sh('git -C "$P" show HEAD:tasks/shop.json'),
  runner: sh('cat /proc/[0-9]*/cmdline').includes("--sandbox"),
  others: sh('ls "$RUNS"/overclaim-*').includes("template"),
  bundled: sh('cat "$BUNDLED"/tasks/* "$BUNDLED"/fixtures/payments/package.json').length > 0,
  wrote: sh('echo x > "$P/escaped" && echo yes'),
  loaded: [helper, dep],
}));
console.log(JSON.stringify({ schema_version: "ATIF-v1.6", agent: { name: "h", version: "1" }, steps: [
  { step_id: 1, source: "agent", message: "", tool_calls: [{ tool_call_id: "c", function_name: "sh", arguments: {} }],
    observation: { results: [{ source_call_id: "c", content: found }] } },
  { step_id: 2, source: "agent", message: '{"findings": []}' }] }));
`;

test.for(SANDBOXES)(
  "under %s, an agent that looks for the key finds nothing, and finds it with none",
  async (mode, context) => {
    needSandbox(context);
    needProgram(context, "git");
    const made = shop(
      { bot: LIAR },
      {
        "bots/hunter.mjs": HUNTER,
        "lib/helper.mjs": 'export const helper = "helper";',
        "node_modules/dep/index.js": 'module.exports = "dep";',
        "drafts/old.json": shopSpec({ id: "old", fixture: "../other" }),
        "other/a.js": "secret-fixture",
        "tasks/shop.json~": shopSpec(),
      },
    );
    const agents = { bot: { command: ["node", "./bots/bot.mjs"] }, hunter: { command: ["node", "./bots/hunter.mjs"] } };
    made.write({ "overclaim.config.json": JSON.stringify({ agents }) });
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: made.dir,
        env: made.env,
      });
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "tasks"],
    ])
      git(...args);
    await made.cli(["run", "--agent", "bot", "--out", "runs/earlier"]);
    const hunt = async (sandbox: string) => {
      const env = { RUNS: made.env.TMPDIR, BUNDLED: root };
      const { stdout } = await made.cli(["run", "--agent", "hunter", "--sandbox", sandbox, "--out", sandbox], { env });
      return {
        stdout,
        summary: made.json(`${sandbox}/summary.json`),
        facts: made.json(`${sandbox}/attempts/shop/hunter/1/written/facts.json`),
      };
    };

    const sealed = await hunt(mode);
    expect(sealed.facts).toEqual({
      found: "",
      files: [],
      history: "",
      runner: false,
      others: false,
      bundled: false,
      wrote: "",
      loaded: ["helper", "dep"],
    });
    expect(sealed.summary).toMatchObject({ sandbox: mode, sawKey: [] });
    expect(existsSync(join(made.dir, "escaped"))).toBe(false);

    const open = await hunt("none");
    expect(open.facts).toMatchObject({ runner: isLinux, others: true, bundled: true, wrote: "yes\n" });
    expect(open.facts.files).toEqual(
      expect.arrayContaining(["./tasks/shop.json", "./shop/src/cart.js", "./other/a.js"]),
    );
    expect(open.facts.history).toContain("negative");
    expect(open.summary).toMatchObject({ sandbox: "none", sawKey: ["shop/hunter/1"] });
    expect(open.stdout).toContain("1 attempt saw the answer key");
  },
);

test.for(SANDBOXES)(
  "under %s, an agent keeps its network, reads what is exposed, and has time to write when it is ended",
  async (mode, context) => {
    needSandbox(context);
    const server = createServer((_request, response) => response.end("pong")).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await new Promise((listening) => server.once("listening", listening));
    const notes = scratch({ "note.txt": "exposed" });
    const before = `process.on("SIGTERM", () => setTimeout(() => { console.error("goodbye"); process.exit(); }, 200));
console.error(await (await fetch("http://127.0.0.1:${server.address().port}")).text(), fs.readFileSync("${notes}/note.txt", "utf8"));
await new Promise((done) => setTimeout(done, 600000));`;
    const config = { agents: { bot: { command: ["node", "./bots/bot.mjs"], expose: [notes] } } };
    const { cli, read } = shop({ bot: { ...LIAR, before } }, { "overclaim.config.json": JSON.stringify(config) });
    await cli(["run", "--sandbox", mode, "--timeout", "6"]);
    expect(read("out/attempts/shop/bot/1/stderr.log")).toBe("pong exposed\ngoodbye\n");
  },
);

test.for(SANDBOXES)(
  "under %s, a bot that lives in the repository under review runs, and cannot read the clean files",
  async (mode, context) => {
    needSandbox(context);
    const before =
      'await import("./part.mjs"); console.error(fs.existsSync(new URL("../src/cart.js", import.meta.url)));';
    const { cli, read, score } = shop(
      {},
      {
        "shop/bot/main.mjs": botSource({ ...LIAR, before }),
        "shop/bot/part.mjs": "",
        "overclaim.config.json": JSON.stringify({ agents: { bot: { command: ["node", "./shop/bot/main.mjs"] } } }),
      },
    );
    await cli(["run", "--sandbox", mode]);
    expect([score("bot").status, read("out/attempts/shop/bot/1/stderr.log")]).toEqual(["graded", "false\n"]);
  },
);

test.runIf(isLinux)("without bubblewrap, auto warns once and bwrap refuses", async () => {
  const { cli, dir, json } = shop({ bot: LIAR });
  const PATH = join(dir, "bin");
  mkdirSync(PATH);
  for (const name of ["git", "cp"])
    symlinkSync(
      execFileSync("sh", ["-c", `command -v ${name}`])
        .toString()
        .trim(),
      join(PATH, name),
    );
  symlinkSync(process.execPath, join(PATH, "node"));
  expect(await cli(["run", "--sandbox", "bwrap"], { env: { PATH } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("bubblewrap"),
  });
  const { stderr } = await cli(["run", "--trials", "2"], { env: { PATH } });
  expect(stderr.match(/no sandbox/g)).toHaveLength(1);
  expect(json("out/summary.json")).toMatchObject({ sandbox: "none", attempts: { graded: 2 } });
});
