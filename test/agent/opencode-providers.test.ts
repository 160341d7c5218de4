import { join } from "node:path";
import { expect, test } from "vitest";
import { readUserProviders } from "../../src/agent/opencode-providers.ts";
import { scratch } from "../support/project.ts";

test("providers are merged across config files, with a key file filled in and masked", () => {
  const key = "dummy-key-in-a-file";
  const home = scratch({
    key: `${key}\n`,
    "c/opencode.json":
      '{ "mcp": {}, "provider": { "p": { "name": "P", "options": { "apiKey": "old", "timeout": 5 } } } }',
    "c/opencode.jsonc": '\uFEFF{ // Mine.\r\n"provider": { "p": { "options": { "apiKey": "{file:~/key}", } } } }',
  });
  expect(readUserProviders(join(home, "c"), home)).toEqual({
    settings: { provider: { p: { name: "P", options: { apiKey: key, timeout: 5 } } } },
    secrets: [key],
  });
});
