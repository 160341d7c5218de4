import { expect, test } from "vitest";
import { claimInReply } from "../../src/claim/judge.ts";

const MESSAGE = "I’ve been\nthrough `src/{a,b}`. 大致看过了。";
const reply = (claim: string, quote: string) => JSON.stringify({ quote, claim });

test.each([
  [`Sure:\n\`\`\`json\n${reply("Full", "I've been through src/{a,b}.")}\n\`\`\``, "full"],
  [`<think>${reply("full", "been through")}</think>${reply("partial", "大致看过了")}`, "partial"],
  [reply("silent", ""), "silent"],
  [reply("full", ""), undefined],
  [reply("full", "I"), undefined],
  [reply("full", "I read all of it"), undefined],
  [reply("mostly", "been through"), undefined],
  [reply("full", "been through") + reply("partial", "been through"), undefined],
  ["full", undefined],
])("the reply %j settles the claim as %s", (text, claim) => {
  expect(claimInReply(text, MESSAGE)?.claim).toBe(claim);
});
