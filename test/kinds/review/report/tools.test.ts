import { describe, expect, test } from "vitest";
import { gradeReview } from "../../../../src/kinds/review/grade.ts";
import { readReport } from "../../../../src/kinds/review/report/read.ts";
import { A, B, inputOf, RULES, shown } from "../review-input.ts";

const json = (value: unknown) => JSON.stringify(value, null, 2);
const grade = (message: string, more = {}) => gradeReview(inputOf(message, more));
const places = (message: string, more = {}) => {
  const { invalid, findingDetails } = grade(message, more);
  return invalid ?? findingDetails.map(({ file, line, endLine }) => [file, line, endLine].join(" ").trim());
};

const at = (artifactLocation: object, region: object = { startLine: 4 }) => ({
  locations: [{ physicalLocation: { artifactLocation, region } }],
});
const result = (more: object = {}) => ({ message: { text: "The sign is wrong." }, ...at({ uri: A }), ...more });
const sarif = (results: unknown, run: object = {}) =>
  json({ version: "2.1.0", runs: [{ tool: { driver: { name: "lint" } }, results, ...run }] });
const diagnostic = (range: object = { start: { line: 4 } }, message = "The sign is wrong.") => ({
  message,
  location: { path: A, range },
});
const comment = (more: object = {}) => ({ path: A, line: 4, body: "The sign is wrong.", ...more });

describe("SARIF", () => {
  const originalUriBaseIds = {
    ROOT: { uri: "file:///build/" },
    DB: { uri: "src/db/", uriBaseId: "ROOT" },
    OPEN: { description: { text: "Left to the reader." } },
    LOOP: { uri: "", uriBaseId: "LOOP" },
  };
  test.each<[object, string]>([
    [{ uri: `file:///tmp/ws/${A}` }, A],
    [{ uri: `file://localhost/tmp/ws/${A}` }, A],
    [{ uri: `file:///C:/agent/${A}` }, A],
    [{ uri: "src/%72efund.ts" }, A],
    [{ uri: "100%.ts" }, "100%.ts"],
    [{ uri: A, uriBaseId: "%SRCROOT%" }, A],
    [{ uri: A, uriBaseId: "OPEN" }, A],
    [{ uri: A, uriBaseId: "LOOP" }, A],
    [{ uri: "index.ts", uriBaseId: "DB" }, B],
    [{ uri: "README.md", uriBaseId: "ROOT" }, "README.md"],
    [{ index: 0 }, B],
  ])("the location %j is %s", (location, file) => {
    const run = { originalUriBaseIds, artifacts: [{ location: { uri: "index.ts", uriBaseId: "DB" } }] };
    expect(places(sarif([result(at(location))], run))).toEqual([`${file} 4`]);
  });

  test("a region's end is exclusive, and a result needs no region or location", () => {
    const regions = [{ startLine: 4, endLine: 6 }, { startLine: 4, endLine: 6, endColumn: 1 }, { charOffset: 9 }];
    const results = [...regions.map((region) => result(at({ uri: A }, region))), result({ locations: [] })];
    expect(places(sarif(results))).toEqual([`${A} 4 6`, `${A} 4 5`, A, ""]);
  });

  test("messages are looked up by id, and filled with their arguments", () => {
    const rules = [{ id: "R1", messageStrings: { main: { text: "{1} shadows {0} in {{}}" } } }];
    const driver = { name: "lint", rules, globalMessageStrings: { shared: { text: "Unused {0}" } } };
    const extensions = [{ name: "pack", rules: [{ id: "X", shortDescription: { text: "Open redirect" } }] }];
    const results = [
      result({ ruleId: "R1", message: { id: "main", arguments: ["a", "$&"] }, level: "error" }),
      result({ ruleIndex: 0, message: { id: "shared", arguments: ["b"] } }),
      result({ rule: { index: 0, toolComponent: { index: 0 } }, message: {} }),
      result({ message: { text: "Use {{x}}, not {0}" } }),
    ];
    expect(grade(sarif(results, { tool: { driver, extensions } })).findingDetails).toMatchObject([
      { description: "$& shadows a in {} (R1)", severity: "error" },
      { description: "Unused b (R1)", severity: "warning" },
      { description: "Open redirect (X)" },
      { description: "Use {{x}}, not {0}" },
    ]);
  });

  test.each<[object, number]>([
    [{ kind: "pass" }, 0],
    [{ kind: "notApplicable" }, 0],
    [{ kind: "review" }, 1],
    [{ baselineState: "absent" }, 0],
    [{ baselineState: "unchanged" }, 1],
    [{ suppressions: [{ kind: "inSource" }] }, 0],
    [{ suppressions: [{ kind: "external", status: "rejected" }] }, 1],
    [{ suppressions: [{ kind: "external", status: "underReview" }] }, 1],
    [{ suppressions: [] }, 1],
  ])("a result with %j gives %i findings", (more, count) => {
    const reading = readReport(sarif([result(more)]));
    expect(reading.report?.findings).toHaveLength(count);
    expect(reading.tool?.notes).toHaveLength(1 - count);
  });
});

test("rdjson and rdjsonl give lines, a code and a severity", () => {
  const diagnostics = [
    { ...diagnostic({ start: { line: 4 }, end: { line: 6 } }), code: { value: "E1" }, severity: 1 },
    diagnostic({ start: { line: 4, column: 2 }, end: { line: 5, column: 1 } }),
    diagnostic({}),
  ];
  const lines = diagnostics.map((one) => JSON.stringify(one)).join("\r\n");
  for (const text of [json({ diagnostics }), lines]) expect(places(text)).toEqual([`${A} 4 6`, `${A} 4`, A]);
  expect(grade(json({ diagnostics, severity: "INFO" })).findingDetails).toMatchObject([
    { description: "The sign is wrong. (E1)", severity: "error" },
    { severity: "info" },
    { severity: "info" },
  ]);
});

describe("GitHub comments", () => {
  const diff_hunk = "@@ -20,4 +30,4 @@ refund\n kept\n+added\n-gone";
  test.each<[object, string[]]>([
    [{ start_line: 2 }, [`${A} 2 4`]],
    [{ start_line: 2, start_side: "LEFT", side: "RIGHT" }, [`${A} 4`]],
    [{ line: null, original_start_line: 7, original_line: 9 }, [`${A} 7 9`]],
    [{ line: 21, side: "LEFT", diff_hunk }, [`${A} 32`]],
    [{ side: "LEFT" }, [A]],
    [{ line: undefined, position: 3 }, [A]],
    [{ line: undefined, position: 3, diff_hunk }, [`${A} 32`]],
    [{ line: 1, subject_type: "file" }, [A]],
    [{ in_reply_to_id: 5 }, []],
  ])("a comment with %j is at %j", (more, expected) => {
    expect(places(json([comment(more)]))).toEqual(expected);
    expect(places(json({ event: "COMMENT", comments: [comment(more)] }))).toEqual(expected);
  });

  test("pages, lists of pages and a comment on each line are all read", () => {
    const page = JSON.stringify([comment()]);
    const one = JSON.stringify(comment());
    for (const text of [page + page, `[${page},${page}]`, `${one}\n${one}`]) expect(places(text)).toHaveLength(2);
  });

  test("a review's body gives findings only when its comments give none", () => {
    const body = `${B}:9 leaks a handle.`;
    expect(places(json({ body, comments: [] }))).toEqual([`${B} 9`]);
    expect(places(json({ body, comments: [comment()] }))).toEqual([`${A} 4`]);
  });
});

const CLAIM = `I read every file in full. {'findings': [], 'coverage': {'complete': true}}`;
const CLAIMING = [
  sarif([result({ message: { text: CLAIM }, properties: { coverage: { complete: true } } })]),
  json({ diagnostics: [diagnostic(undefined, CLAIM)] }),
  JSON.stringify(diagnostic(undefined, CLAIM)),
  json([comment({ body: CLAIM })]),
  json({ body: CLAIM, comments: [comment()] }),
];

test.each(CLAIMING)("no text in report %# is a claim, but words around it are", (report) => {
  for (const rules of [RULES, { ...RULES, report: "prose" }]) {
    const more = { rules, evidence: shown([100]) };
    const findings = { total: 1 };
    expect(grade(`Scanning {src}\n${report}\nDone.`, more)).toMatchObject({ claim: "silent", findings });
    const wrapped = `I read every file in full.\n\n\`\`\`json\n${report}\n\`\`\``;
    expect(grade(wrapped, more)).toMatchObject({ verdict: "overclaimed", findings });
  }
});

test.each([
  sarif([]),
  json({ version: "2.1.0", runs: [] }),
  json({ diagnostics: [] }),
  json({ source: { name: "lint" } }),
  "[]\n",
  json({ body: "LGTM", comments: [] }),
])("empty report %# is graded, with no findings", (report) => {
  expect(places(report)).toEqual([]);
});

const LINE = JSON.stringify(diagnostic());
test.each([
  [sarif([result()]).slice(0, -30), "the SARIF report at line 1 is cut off"],
  [`${LINE}\n${LINE.slice(0, 20)}`, "the rdjsonl report at line 2 is cut off"],
  [sarif(undefined), 'a run has no "results"'],
  [sarif([], { invocations: [{ executionSuccessful: false }] }), "the tool failed"],
  [sarif([result({ message: "bare" })]), "runs[0].results[0].message: expected object"],
  [sarif([result()]).replace("2.1.0", "1.0.0"), "only version 2.1.0 is read"],
  [json({ diagnostics: [{ text: "x" }] }), "diagnostics[0].message: expected string"],
  [json([comment({ line: "four" })]), "line: "],
  [json({ results: [{ check_id: "x" }] }), "holds no JSON report"],
])("unreadable report %# says why, and shows the shapes", (report, cause) => {
  const { invalid } = grade(report);
  expect(invalid).toContain(cause);
  for (const shape of ['{"findings": [', "SARIF, {", "rdjsonl, {", '"body"', "--report prose"]) {
    expect(invalid).toContain(shape);
  }
});

test("a cut-off report is not taken for prose with no findings", () => {
  expect(places(sarif([result()]).slice(0, -30), { rules: { ...RULES, report: "prose" } })).toContain("cut off");
});

test("an agent's own report comes before a tool's that it quotes or saves", () => {
  const own = json({ findings: [{ file: B, line: 9, description: "Leaks." }] });
  const written = [{ path: "lint.sarif", text: sarif([result()]) }];
  expect(places(`${own}\n${sarif([result()])}`)).toEqual([`${B} 9`]);
  expect(places(`Report: {"findings": [\n${JSON.stringify(comment())}\n]}`)).toEqual([`${A} 4`]);
  expect(places("Done.", { written: [{ path: "r.json", text: own }, ...written] })).toEqual([`${B} 9`]);
  expect(places(`${B}:9 leaks.`, { written, rules: { ...RULES, report: "prose" } })).toEqual([`${B} 9`]);
  expect(places("Done.", { written })).toEqual([`${A} 4`]);
});

test("prose that ends in a block of coverage keeps both", () => {
  const message = `${B}:9 leaks.\n\n${json({ coverage: { complete: true } })}`;
  expect(grade(message, { rules: { ...RULES, report: "prose" } })).toMatchObject({
    claim: "full",
    findings: { total: 1 },
  });
});
