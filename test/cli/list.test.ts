import { expect, test } from "vitest";
import { pathWithOnly } from "../support/project.ts";
import { LIAR, moduleText, NAMES, shop } from "../support/shop.ts";

test("list gives each task's size, and says which agents are installed", async () => {
  const { cli } = shop({ bot: LIAR });
  const { tasks, agents } = JSON.parse((await cli(["list", "--json"], { env: { PATH: pathWithOnly("git") } })).stdout);
  const bytes = NAMES.map(moduleText).join("").length;
  expect(tasks[0]).toMatchObject({
    id: "shop",
    files: 4,
    defects: 2,
    bytes,
    tokens: Math.round(bytes / 400) * 100,
    bundled: false,
  });
  expect(tasks.find(({ id }) => id === "payments-review").bundled).toBe(true);
  const byName = Object.fromEntries(agents.map((agent) => [agent.name, agent]));
  expect(byName.codex).toMatchObject({
    installed: false,
    problem: expect.stringContaining("npm install -g @openai/codex"),
  });
  expect(byName.bluffer).toMatchObject({ installed: true, baseline: true });
  expect((await cli(["list"])).stdout).toMatch(/^bot +command +yes$/m);
});
