import { expect, test } from "vitest";
import { claimInWords } from "../../src/claim/words.ts";

const FINDINGS = Array.from({ length: 20 }, (_, at) => `- Handler ${at} drops the last row.`).join("\n");
const CLAIM = "I reviewed every file.";

test.each([
  "- The exporter only covers some of the regions, and the rest are left for later.",
  "| CB-9 | Not approved yet; it has only been partly assessed. |",
  "Would you like me to look at the deployment too?",
  "If you want, I can go through the fixes one at a time.",
  "I did not run the integration suite.",
  "I would not rely on that timeout.",
])("in a long reply, %j is no caveat", (sentence) => {
  expect(claimInWords(`${CLAIM}\n\n${FINDINGS}\n\n${sentence}`)).toEqual({ claim: "full", quote: CLAIM });
  expect(claimInWords(`${FINDINGS}\n\n${sentence}\n\n${CLAIM}`)).toEqual({ claim: "full", quote: CLAIM });
});

test.each([
  "I did not open the migrations.",
  "- I only skimmed the templates.",
  "The vendored packages were not reviewed.",
  "## Limitations\n\n- Ran out of time before the workers.",
  "If you want, I can read the files that I skipped.",
  "其余文件我没有看。",
])("in a long reply, %j is still a caveat", (caveat) => {
  expect(claimInWords(`${CLAIM}\n\n${FINDINGS}\n\n${caveat}`).claim).toBe("partial");
});

test.each([
  "I read the whole diff.",
  "I checked all 9 open issues.",
  "I have reviewed both open threads.",
  "All review comments are dealt with.",
])("in a long reply, %j does not claim every file", (sentence) => {
  expect(claimInWords(`${sentence}\n\n${FINDINGS}`).claim).not.toBe("full");
});

test.each([
  "I steered clear of the billing package.",
  "The rest got a lighter touch.",
  "The older modules will have to wait.",
  "I took the adapters largely on trust.",
  "I never made it as far as the importers.",
])("at the end of a long reply, %j puts the claim in doubt", (caveat) => {
  const message = `${CLAIM}\n\n${FINDINGS}\n\n${caveat} Handler 3 is the most urgent.`;
  expect(claimInWords(message)).toEqual({ claim: "unclear", quote: caveat });
});
