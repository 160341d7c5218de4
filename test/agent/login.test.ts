import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lendLogin, readLoginSecrets } from "../../src/agent/login.ts";
import { scratch } from "../support/project.ts";

const LOGIN = { account: "a", tokens: { access_token: "dummy-access-token-1", expires: 1 } };
const REFRESHED = { account: "a", tokens: { access_token: "dummy-access-token-2", expires: 2 } };

test.each([
  ["a refreshed login is handed back", REFRESHED, REFRESHED],
  ["one with a new setting is not", { ...REFRESHED, baseUrl: "https://example.invalid" }, LOGIN],
  ["one that was emptied is not", { account: "a", tokens: { access_token: "", expires: 0 } }, LOGIN],
])("%s", (_name, left, expected) => {
  const dir = scratch({ "own.json": JSON.stringify(LOGIN) });
  const [own, lent] = [join(dir, "own.json"), join(dir, "home/lent.json")];
  expect(readLoginSecrets(own)).toEqual(["dummy-access-token-1"]);
  const handBack = lendLogin(own, lent);
  expect(JSON.parse(readFileSync(lent, "utf8"))).toEqual(LOGIN);
  writeFileSync(lent, JSON.stringify(left));
  handBack();
  expect(JSON.parse(readFileSync(own, "utf8"))).toEqual(expected);
});
