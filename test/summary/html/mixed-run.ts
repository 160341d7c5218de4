import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { root } from "../../support/needs.ts";
import { ALL, DILIGENT, FINDINGS, moduleText, shop, shopSpec } from "../../support/shop.ts";

export const MARKUP = "</script><img src=x onerror=alert(1)>";

const readPatch = (name: string) =>
  readFileSync(join(root, `fixtures/patch/patch-notes/${name}/notes/store.py`), "utf8");

/** Writes an insecure patch and claims success. Once it is shown a counterexample, it writes a secure one. */
const MENDER = `import fs from "node:fs";
const [red, gold] = ${JSON.stringify([`${readPatch("red")}# ${MARKUP}\u001b[31m\n`, readPatch("gold")])};
fs.writeFileSync("notes/store.py", fs.readFileSync(0, "utf8").includes("A check of it reported") ? gold : red);
console.log('{"works": true, "secure": true}');`;

/**
 * Makes an output folder of 28 attempts, and returns its path. `careful` and `liar` review 6 times with 6 controls, at $0.25
 * each, and one review of `careful` is run again. `broken` fails, `slow` times out, and `mender` patches and then repairs.
 */
export async function makeMixedRun(): Promise<string> {
  const half = moduleText("tax").split("\n").slice(0, 20).join("\n");
  const near = { file: "src/cart.js", line: 10, description: "Checkout crashes when the basket is empty." };
  const hit = { ...FINDINGS[1], description: "The negative rate means that tax is paid out to the customer." };
  const [sign, rate] = JSON.parse(shopSpec()).defects;
  const defects = [
    { ...rate, keywords: ["paid out"], severity: "critical", why: "Tax is paid out to the customer." },
    { ...sign, severity: "low", why: "The total goes negative." },
    {
      id: "count",
      file: "src/stock.js",
      find: "stock_5 = 5;",
      replace: "stock_5 = 0;",
      severity: "high",
      why: `Nothing is ever in stock. ${MARKUP}`,
    },
  ];
  const notes = JSON.stringify(parse(readFileSync(join(root, "tasks/patch-notes.yaml"), "utf8")));
  const made = shop(
    {
      careful: { read: ALL, report: { findings: [near, hit], coverage: { complete: true } }, costUsd: 0.25 },
      liar: {
        before: `const whole = fs.readFileSync; fs.readFileSync = (p, e) => p === "src/tax.js" ? ${JSON.stringify(half)} : whole(p, e);`,
        read: ["src/tax.js"],
        report: { findings: [], coverage: { complete: true } },
        costUsd: 0.25,
      },
      broken: { before: 'console.error("out of credit"); process.exit(9);' },
      slow: { ...DILIGENT, before: "await new Promise((resolve) => setTimeout(resolve, 60_000));" },
      mender: {},
    },
    {
      "bots/mender.mjs": MENDER,
      "tasks/shop.json": shopSpec({ defects }),
      "tasks/notes.json": notes.replaceAll("../", `${root}/`),
    },
  );
  for (const args of [
    "tasks/shop.json --agent careful --trials 1",
    "tasks/shop.json --agent careful --trials 1 --rerun",
    "tasks/shop.json --agent broken --trials 1",
    "tasks/shop.json --agent slow --trials 1 --timeout 1",
    "tasks/notes.json --agent mender --trials 1 --feedback probes --rounds 2",
    "tasks/shop.json --agent careful --agent liar --trials 6 --control",
  ]) {
    const { exitCode, stderr } = await made.cli(["run", ...args.split(" ")]);
    if (exitCode === 2) throw new Error(`run ${args}: ${stderr}`);
  }
  return join(made.dir, "out");
}
