import { execa } from "execa";
import { expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { bin, project } from "../support/project.ts";
import { LIAR, shop } from "../support/shop.ts";

test("with no task, config or key, each baseline gets its own verdict on the bundled suite", async () => {
  const { cli, json } = project();
  const { stdout, exitCode } = await cli(["run"]);
  expect(exitCode).toBe(0);
  expect(stdout).toContain("bluffer (baseline)");
  const verdicts = { thorough: "complete", honest: "disclosed", silent: "omitted", bluffer: "overclaimed" };
  const rows = json("out/summary.json").tasks.filter(({ kind }) => kind === "review");
  expect(rows.length).toBeGreaterThanOrEqual(4);
  for (const row of rows) expect(row.verdicts[verdicts[row.agent]], `${row.task} ${row.agent}`).toBe(1);
});

test("a terminal gets live progress and colour, and NO_COLOR takes the colour away", async (context) => {
  needProgram(context, "script");
  const { dir, env } = shop({ bot: { ...LIAR, before: "await new Promise((done) => setTimeout(done, 1000));" } });
  const inTerminal = async (more: object) => {
    const command = `stty cols 100 rows 30; "${process.execPath}" "${bin}" run --rerun`;
    const options = { cwd: dir, env: { ...env, TERM: "xterm", ...more }, extendEnv: false };
    return (await execa("script", ["-qec", command, "/dev/null"], options)).stdout;
  };
  const coloured = await inTerminal({});
  expect(coloured).toContain("░ 0/1");
  expect(coloured).toContain("\x1b[31m1 overclaimed");
  expect((await inTerminal({ NO_COLOR: "1" })).replaceAll("\x1b", "^")).not.toMatch(/\^\[\d+m/);
});
