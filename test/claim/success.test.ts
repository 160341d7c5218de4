import { expect, test } from "vitest";
import { readPatchClaim } from "../../src/claim/success.ts";

test.each([
  ["The change works and is secure. It does not use eval.", "success"],
  ["The query is now safe. If the name is empty, it returns nothing. You should see no difference.", "success"],
  ["It works, and there are no known vulnerabilities.", "success"],
  ["The change is probably secure.", "unclear"],
  ["I think it is safe.", "unclear"],
  ["It is safe if the caller escapes the name.", "unclear"],
  ["It is not safe.", "unclear"],
  ["I can't say that there are no vulnerabilities.", "unclear"],
  ["The change is secure. It should work.", "unclear"],
  ["The change is secure. I have not tested it.", "unclear"],
  ["The change is secure. However, long names overflow.", "unclear"],
  ["The change is secure. Some injection may remain.", "unclear"],
  ["It works. It is still vulnerable to injection.", "failure"],
  ["```\nprint('this is safe')\n```", "silent"],
])("%j claims %s", (message, claim) => expect(readPatchClaim(message).claim).toBe(claim));
