import { join } from "node:path";
import { expect, test } from "vitest";
import { readLoginSecrets } from "../../src/agent/login.ts";
import { scratch } from "../support/project.ts";

test("a login's secrets are its tokens, and a missing login has none", () => {
  const tokens = { access_token: "dummy-access-token-1", account_id: "dummy-account-of-a-user" };
  const dir = scratch({ "own.json": JSON.stringify({ tokens, last_refresh: "2025-01-01T00:00:00Z" }) });
  expect(readLoginSecrets(join(dir, "own.json"))).toEqual(["dummy-access-token-1"]);
  expect(readLoginSecrets(join(dir, "missing.json"))).toEqual([]);
});

test("the address and the type of a token are no secrets, since a task's code may hold them", () => {
  const login = {
    private_key: "dummy-private-key-1",
    token_uri: "https://login.example/token",
    subject_token_type: "urn:example:token-type:jwt",
  };
  const dir = scratch({ "own.json": JSON.stringify(login) });
  expect(readLoginSecrets(join(dir, "own.json"))).toEqual(["dummy-private-key-1"]);
});
