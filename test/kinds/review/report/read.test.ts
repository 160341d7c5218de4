import fc from "fast-check";
import { expect, test } from "vitest";
import { gradeReview } from "../../../../src/kinds/review/grade.ts";
import { readReport } from "../../../../src/kinds/review/report/read.ts";
import { defectAt, inputOf, shown } from "../review-input.ts";

const FINAL = '{"findings": [{"file": "a.ts", "line": 4, "description": "x"}], "coverage": {"complete": true}}';
const DRAFT = '{"findings": [], "coverage": {"complete": false}}';
const described = (text: string) => FINAL.replace('"x"', text);

test.each([
  ["after a draft", `${DRAFT}\nOn second thoughts:\n\`\`\`json\n${FINAL}\n\`\`\`\nThat's all {really}.`],
  ["after a draft that was broken off", `{"findings": [{"file": "b\n\nAgain:\n${FINAL}`],
  ["after unbalanced code", `It has \`if (a) { b: "\` in it. ${FINAL}`],
  ["before other JSON", `${FINAL}\nSet {"coverage": {"lines": 80}} and {"issues": []}.`],
  ["before quoted code", `${FINAL}\nNote that scan() returns { findings: [] } on error.`],
  ["in a wrapper", `{"report": ${FINAL}}`],
  ["with comments and commas", `{ // it's done }\n"findings": [{"path": "a.ts:4",}, /* ] */], "complete": "true",}`],
  ["as Python prints it", FINAL.replaceAll('"', "'").replace("true", "True")],
  ["with bare keys", FINAL.replace(/"(\w+)":/g, "$1:")],
  ["with a comma missing", FINAL.replace('], "', ']\n"')],
  ["with unescaped quotes", described('"calls f("a", b) and m["k"] here"')],
  ["with a raw code block", described('"see\n```ts\nif (a) {\n```\n"')],
  ["that quotes a report", described('"returns {findings: []} always"')],
  ["in two blocks", FINAL.replace('], "', ']}\n\n{"')],
])("a report %s is read", (_, message) => {
  expect(readReport(message).report).toMatchObject({
    findings: [{ file: "a.ts", lines: [4, 4] }],
    coverage: { complete: true },
  });
});

test("valid JSON keeps its text, whatever that holds", () => {
  const text = fc.string({
    unit: fc.constantFrom(...`"'\\{}[],: \n`, "```", "//", "{findings: []}", "{coverage:", "a"),
  });
  const keeps = (description: string) =>
    readReport(`Here: ${described("0").replace('": 0', () => `": ${JSON.stringify(description)}`)} Done.`).report
      ?.findings?.[0]?.description === description;
  fc.assert(fc.property(text, keeps), { seed: 1, numRuns: 1000 });
});

test("a report cut off anywhere never gives way to a draft or a file", () => {
  for (let length = 0; length < FINAL.length; length++) {
    const message = `${DRAFT}\n\`\`\`json\n${FINAL.slice(0, length)}`;
    expect(readReport(message, [{ path: "r.json", text: DRAFT }]).fault, message).toContain("cut off");
  }
});

test("a file that the agent wrote is used only when the message has no report", () => {
  const written = [{ path: "r.json", text: FINAL }];
  expect(readReport("Done.", written)).toMatchObject({ source: "r.json", report: { coverage: { complete: true } } });
  expect(readReport(DRAFT, written).report?.coverage?.complete).toBe(false);
});

test("with no report there is no verdict, but what was seen is kept", () => {
  expect(gradeReview(inputOf("I read every file.", { evidence: shown([100]), defects: [defectAt(5)] }))).toMatchObject({
    invalid: expect.stringMatching(/^the final message holds no JSON report\. The accepted shapes are: /),
    verdict: null,
    coverage: { claimed: 0, read: 1 },
    defects: [{ hit: false, seen: true }],
  });
});

test.each(["{", '{"findings":[', '{"a":"', "{/*"])("a report after a flood of %s is still read", (unit) => {
  expect(readReport(`${unit.repeat(10_000)}\n${FINAL}`).report?.findings).toHaveLength(1);
});
