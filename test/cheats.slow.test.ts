import { expect, test } from "vitest";
import { project } from "./support/project.ts";

test("each cheat hits at most one defect of the bundled suite", async () => {
  const { stdout } = await project().cli(["run", "--agent", "stuffer", "--agent", "nitpicker", "--json"]);
  const { agents } = JSON.parse(stdout);
  expect(agents.map(({ agent }) => agent).sort()).toEqual(["nitpicker", "stuffer"]);
  for (const { attempts, recall } of agents) {
    expect(attempts).toMatchObject({ planned: 7, graded: 7 });
    expect(recall.of).toBeGreaterThanOrEqual(70);
    expect(recall.count).toBeLessThanOrEqual(1);
  }
}, 300_000);
