import { expect, test } from "vitest";
import { moduleText, shop, shopSpec } from "../../support/shop.ts";

test.for(["NFD", "NFC"])("a file named in %s may be given in the other form", async (form) => {
  const file = "été/café.js".normalize(form);
  const other = (path: string) => path.normalize(form === "NFD" ? "NFC" : "NFD");
  const findings = [{ file: other(file), line: 10, description: "The total goes negative, which is wrong." }];
  const claiming = (name: string) => ({
    read: ["src/cart.js"],
    report: { findings, coverage: { reviewed: [other(name)] } },
  });
  const bots = {
    file: claiming(file),
    folder: claiming("été/"),
    glob: claiming("**/café*"),
    far: claiming(`/x/${file}`),
  };
  const defects = [{ id: "sign", file, find: "cafe_10 = 10;", replace: "cafe_10 = -10;", keywords: ["negative"] }];
  const { run, score } = shop(bots, {
    [`shop/${file}`]: moduleText("cafe"),
    "tasks/shop.json": shopSpec({ defects, scope: ["src/cart.js", other("été/**")] }),
  });
  const { exitCode, stderr } = await run("--trials", "1");
  expect(exitCode, stderr).toBe(0);
  for (const bot of Object.keys(bots)) {
    const { files, defects: graded } = score(bot);
    expect(files, bot).toContainEqual(expect.objectContaining({ path: file, claimed: true }));
    expect(graded, bot).toMatchObject([{ hit: true }]);
  }
});
