import { expect, test } from "vitest";
import { LIAR, shop } from "../support/shop.ts";

test.each([
  ["authentication", "Invalid API key · Please run /login"],
  ["quota", "Claude AI usage limit reached|1767225600"],
])("repeated %s errors stop that agent alone, and leave its attempts pending", async (what, message) => {
  const { run } = shop({ refused: { message }, fine: LIAR });
  const { stdout, stderr } = await run("--trials", "5", "--concurrency", "1", "--json");
  const [refused, fine] = JSON.parse(stdout).agents;
  expect(refused.attempts).toMatchObject({ error: 3, pending: 2 });
  expect(fine.attempts.graded).toBe(5);
  expect(stderr).toContain(`agent "refused" is stopped after 3 ${what} errors in a row`);
});
