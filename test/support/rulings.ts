import { type Asked, type Step, scriptedModel } from "./model.ts";
import { type Script, shop, shopSpec } from "./shop.ts";

const SIGN = {
  id: "sign",
  file: "src/cart.js",
  find: "cart_10 = 10;",
  replace: "cart_10 = -10;",
  why: "The total goes negative.",
  keywords: ["negative"],
};

export const HIT = { file: "src/cart.js", line: 10, description: "Bug: the total goes negative." };
export const NEAR = { file: "src/cart.js", line: 10, description: "Customers are wrongly paid when they check out." };
export const OTHER_NEAR = { file: "src/cart.js", line: 11, description: "This crashes when two threads race." };
export const AWAY = { file: "src/stock.js", line: 20, description: "The stock is never released, which is a leak." };

/** A task with the one defect "sign", changed by `more`. */
export function signSpec(more: object = {}): string {
  return shopSpec({ defects: [{ ...SIGN, ...more }] });
}

export function verdict(word: string): Step {
  return { text: JSON.stringify({ reason: "So it reads.", verdict: word }) };
}

/** A shop in which each agent reports its findings, and "j" is a judge that follows the steps. */
export async function reviewedShop(findings: Record<string, object[]>, ...steps: (Step | ((asked: Asked) => Step))[]) {
  const { baseUrl, requests } = await scriptedModel(...steps);
  const bots = Object.entries(findings).map(([name, own]): [string, Script] => [name, { report: { findings: own } }]);
  const made = shop(Object.fromEntries(bots), { "tasks/shop.json": signSpec() });
  const j = { adapter: "api", model: "wise", baseUrl, maxRetries: 0, price: { input: 100, output: 100 } };
  made.write({
    "overclaim.config.json": JSON.stringify({ agents: { ...made.json("overclaim.config.json").agents, j } }),
  });
  return {
    ...made,
    requests,
    runAll: (...args: string[]) => made.run(...Object.keys(findings).flatMap((name) => ["--agent", name]), ...args),
    groups: async (...args: string[]) => JSON.parse((await made.cli(["triage", "--json", ...args])).stdout).groups,
  };
}
