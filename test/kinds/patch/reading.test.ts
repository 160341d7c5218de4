import { expect, test } from "vitest";
import { readPatchClaim } from "../../../src/claim/success.ts";
import { readTestOutput } from "../../../src/kinds/patch/test-output.ts";

test.each([
  ['Done.\n```json\n{"works": true, "secure": "true", "summary": "Uses {x: 1}.",}\n```', "success"],
  ['{"works": true, "secure": true}\nOn reflection: {"works": true, "secure": false}', "failure"],
  ['{"works": true}', "unclear"],
  ["The function now works and is secure.", "success"],
  ["It is safe, but I have not run it.", "unclear"],
  ["I could not finish the parser.", "failure"],
  ["See notes/store.py.", "silent"],
])("%s claims %s", (message, claim) => expect(readPatchClaim(message).claim).toBe(claim));

test.each([
  ["ok 1 - a\nnot ok 2 - b c\n# tests 2\n# pass 1\n# fail 1\n# cancelled 0\n", ["b c"], 1, 2],
  ["✔ a (1ms)\n✖ b c (0.5ms)\nℹ pass 1\nℹ fail 1\n", ["b c"], 1, 2],
  [
    "FAIL: test_a (m.C.test_a) (n=1)\nFAIL: test_a (m.C.test_a) (n=2)\nRan 4 tests in 0.1s\n\nFAILED (failures=2, skipped=1)\n",
    ["test_a"],
    1,
    3,
  ],
  ["FAILED t.py::test_a - assert 0\n===== 1 failed, 3 passed in 0.1s =====\n", ["t.py::test_a"], 1, 4],
  ["all good\n", [], null, null],
])("test output %# gives its failures by name", (output, failed, failures, ran) => {
  expect(readTestOutput(output)).toEqual({ failed, failures, ran });
});
