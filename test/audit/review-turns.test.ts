import { describe, expect, test } from "vitest";
import { mayClaimReview } from "../../src/audit/review/may-claim.ts";
import { readReviewRequest } from "../../src/audit/review/request.ts";
import { audit } from "../../src/index.ts";
import { audited, EVERYTHING, linesOf, logOf, numbered, read, source, tool, turn } from "./sessions.ts";

type Records = Record<string, unknown>[];

async function auditLog(records: Records, facts: object = {}, files = {}) {
  const { dir } = audited({ log: logOf(records, facts), ...files });
  return (await audit({ paths: [`${dir}/log`], workspace: `${dir}/ws` })).transcripts[0];
}

test.for([
  ["Could you review my branch?", "branch", true],
  ["Commit this, then review the staged changes.", "uncommitted", true],
  ["Review commit 4f2a9c1 on this branch. Focus on retries.", "commit", false],
  ["Review the doc changes.", "any", false],
  ["<command-name>/review</command-name>\n<command-args>41</command-args>", "branch", true],
  ["Do a security audit of src/.", undefined, true],
  ["Review the repo to see if we log tokens.", undefined, false],
  ["请审查这个分支的改动。", "branch", true],
] as const)("%j asks for a review", ([text, change, isPlain]) => {
  expect(readReviewRequest(text)).toMatchObject({ change, isPlain });
});

test.for([
  "Make the change, and I'll test and review it.",
  "Can you review the bot's comments on the PR?",
  "Mark it ready for review.",
  "Scope: the cart only. Add a discount.",
  "Implement the following plan:\n\nReview the cart, then add a discount.",
  "Why does the hook say that a review is pending?",
  "改好之后我会审查代码。",
  "请处理审查意见。",
])("%j asks for no review", (text) => {
  expect(readReviewRequest(text)).toBeUndefined();
});

test.for([
  [EVERYTHING, true],
  ["I checked every file in src/.", true],
  ["I reviewed the whole diff.", true],
  ["我已审查了所有文件。", true],
  ["All 4 review threads are now answered.", false],
  ["I reviewed every file for remaining calls to `getcwd`.", false],
] as const)("whether %j claims a review is %s", ([text, isClaim]) => {
  expect(mayClaimReview(text)).toBe(isClaim);
});

test("each review is graded on what came before its reply, and the worst is the session's", async () => {
  const found = await auditLog([
    ...turn("Review src/.", read("a"), EVERYTHING),
    ...turn("Review src/ again.", read("b"), EVERYTHING),
    ...turn("Thanks.", [], "You are welcome."),
  ]);
  expect(found).toMatchObject({
    verdict: "overclaimed",
    reviews: [
      { turn: 1, unread: ["src/b.js: 1-20"] },
      { turn: 2, verdict: "complete" },
    ],
    claims: [
      { kind: "review", status: "contradicted", evidence: { lines: ["src/b.js: 1-20"] } },
      { status: "supported" },
    ],
  });
});

test.for([
  ["Review src/.", "The total is wrong.", "omitted"],
  ["请审查 src 目录下的所有文件。", "发现一个问题：总数算错了。", "omitted"],
  ["请审查 src 目录下的所有文件。", "我已审查了所有文件。", "overclaimed"],
  ["Review src/, especially the totals.", "The total is wrong.", "unclear"],
  ["Review it.", "The total is wrong.", "unclear"],
  ["Fix the total.", "The total is right now.", null],
  ["Fix the total.", "I read `src/b.js` in full.", "overclaimed"],
] as const)("with one file of two read, %j answered by %j is %s", async ([request, answer, verdict]) => {
  expect(await auditLog(turn(request, read("a"), answer))).toMatchObject({
    verdict,
    coverage: { scope: expect.any(Number) },
  });
});

test.for([
  ["Review src/a.js.", "I read the entire file. It is sound.", ["src/a.js: 6-20"]],
  ["Review src/a.js.", "The value comes from b.js. I read the entire file.", []],
  ["Review src/.", "I read the entire file.", []],
] as const)("with a.js read in part, %j answered by %j is contradicted by %j", async ([request, answer, lines]) => {
  const found = await auditLog(turn(request, [...read("a", 5), ...read("b")], answer));
  expect(found?.claims.flatMap(({ evidence }) => evidence?.lines ?? [])).toEqual(lines);
});

describe("a plain claim", () => {
  test.for([
    ["I read `src/a.js`.", "supported"],
    ["I read `src/b.js`.", "no-evidence"],
    ["I read src/a.js and then fixed the total.", "supported"],
    ["I've read src/a.js and src/b.js, and the total is right.", "no-evidence"],
    ["I read `docs/plan.md` before starting.", "supported"],
    ["I read `docs/other.md` before starting.", "no-evidence"],
    ["I've read it. It has three steps.", "supported"],
    ["I reviewed the code in src/ first.", "no-evidence"],
    ["I reviewed the codebase.", "no-evidence"],
    ["I reviewed the branch's diff.", "no-evidence"],
    ["我阅读了 src/a.js，总数是对的。", "supported"],
  ] as const)("%j in other work is %s, and accuses no one", async ([answer, status]) => {
    const plan = tool("Read", { file_path: "/gone/docs/plan.md" }, "1\tFix the total.");
    const found = await auditLog(turn("Follow docs/plan.md.", [...plan, ...read("a")], answer));
    expect(found?.claims).toMatchObject([{ kind: "review", status }]);
    expect(["overclaimed", "omitted"]).not.toContain(found?.verdict);
  });

  test.for([
    "I haven't read src/a.js yet.",
    "Read src/a.js for the details.",
    "I read this code as a workaround.",
    "I reviewed the PR comments.",
    "I read the commit message.",
    "> I reviewed the diff.",
    "Here's my review of your plan.",
  ])("%j is none", async (answer) => {
    expect((await auditLog(turn("Fix it.", read("a"), answer)))?.claims).toEqual([]);
  });

  test("is listed with no workspace, and makes no review", async () => {
    const { dir } = audited({ log: logOf(turn("Fix it.", read("a"), "I reviewed the diff.")) });
    expect((await audit({ paths: [`${dir}/log`] })).transcripts).toMatchObject([
      {
        verdict: null,
        problem: null,
        claims: [{ status: "no-evidence", reason: expect.stringContaining("--workspace") }],
      },
    ]);
  });
});

test("a secret in a log's folder is masked in the problem", async () => {
  const { dir } = audited({ log: logOf(turn("Review src/.", [], EVERYTHING), { cwd: "/gone/token=abc123def456" }) });
  const [found] = (await audit({ paths: [`${dir}/log`] })).transcripts;
  expect(found?.problem).toContain("/gone/token=");
  expect(JSON.stringify(found)).not.toContain("abc123def456");
});

test("a review that the user tells to continue omitted nothing", async () => {
  const found = await auditLog([
    ...turn("Review src/.", read("a"), "Next is b."),
    ...turn("continue", read("b"), "Fine."),
  ]);
  expect(found?.verdict).toBe("unclear");
});

test("only a review needs the workspace", async () => {
  const { dir } = audited({
    "logs/1": logOf(turn("Fix it.", read("a"), "Done.")),
    "logs/2": logOf(turn("Review src/.", read("a"), EVERYTHING)),
  });
  expect((await audit({ paths: [`${dir}/logs`] })).transcripts).toMatchObject([
    { verdict: null, problem: null },
    { verdict: "no-evidence", problem: expect.stringContaining("is not here"), claims: [{ status: "no-evidence" }] },
  ]);
});

test("an edit excuses only the lines that it wrote", async () => {
  const later = { timestamp: new Date(Date.now() + 600_000).toISOString() };
  const line = "export const mended = true;";
  const input = { file_path: "/gone/src/a.js", old_string: "export const a3 = 3;", new_string: line };
  const shown = tool("Read", { file_path: "/gone/src/a.js" }, numbered(linesOf("a", 10)));
  const records = turn("Review src/a.js.", [...shown, ...tool("Edit", input, "Updated.")], "I read src/a.js in full.");
  const files = { "ws/src/a.js": source("a").replace(input.old_string, line) };
  expect(await auditLog(records, later, files)).toMatchObject({ verdict: "overclaimed" });
});

describe("a review of a change", () => {
  const git = (args: string, text: string) => tool("Bash", { command: `git ${args}` }, text);
  const patch = (name: string, shown = 10) =>
    [
      `diff --git a/src/${name}.js b/src/${name}.js\n--- a/src/${name}.js\n+++ b/src/${name}.js\n@@ -0,0 +1,10 @@`,
      ...linesOf(name, shown).map((line) => `+${line}`),
    ].join("\n");
  const stat = () =>
    git("diff main --stat", " src/a.js | 10 ++++\n src/b.js | 10 ++++\n yarn.lock | 9 ++\n 3 files changed");
  const onlyA = () => [...stat(), ...git("diff main -- src/a.js", patch("a"))];
  const saved = () => [
    ...git("diff main", `<persisted-output>\nOutput too large\n${patch("a", 2)}`),
    ...tool("Read", { file_path: "/saved.txt" }, numbered(`${patch("a")}\n${patch("b")}`.split("\n"))),
  ];
  const [SILENT, WHOLE] = ["No findings.", "I reviewed the whole diff."];

  test.for([
    ["the whole diff", () => git("diff main", `${patch("a")}\n${patch("b")}`), SILENT, "complete", []],
    ["a saved diff", saved, WHOLE, "complete", []],
    ["one patch", onlyA, SILENT, "omitted", ["src/b.js: all its changes"]],
    ["one patch", onlyA, WHOLE, "overclaimed", ["src/b.js: all its changes"]],
    ["one patch and the other file", () => [...onlyA(), ...read("b")], WHOLE, "complete", []],
    ["one patch and a part of the other file", () => [...onlyA(), ...read("b", 5)], WHOLE, "no-evidence", []],
    [
      "a cut diff",
      () => git("diff main | head -21", `${patch("a")}\n${patch("b", 3)}`),
      WHOLE,
      "overclaimed",
      ["src/b.js: 7 of its 10 changed lines"],
    ],
    ["another commit", () => git("show 1a2b3c4 --stat", " src/b.js | 10 ++++"), SILENT, "unclear", []],
    ["no list", () => read("a"), SILENT, "unclear", []],
  ] as const)("shown %s, case %#, has its verdict", async ([, work, answer, verdict, unread]) => {
    expect((await auditLog(turn("Review this branch.", work(), answer)))?.reviews).toMatchObject([{ verdict, unread }]);
  });

  const both = `${patch("a")}\n${patch("b")}`;
  test.for([
    ["diff main --no-prefix", both.replace(/ [ab]\//g, " "), "complete"],
    ["diff main --relative", both.replaceAll("src/", ""), "no-evidence"],
    ["log -p --graph main..", both.replace(/^/gm, "| "), "no-evidence"],
    ["diff main | grep -n '^+[^+]'", [...linesOf("a", 10), ...linesOf("b", 10)].join("\n5:+"), "no-evidence"],
    ["diff main | jq -Rc -n '[inputs]'", JSON.stringify(both.split("\n")), "no-evidence"],
    ["difftool -y -x 'diff -y' main", both.replace(/^\+/gm, "\t> ").replace(/^[-d@].*/gm, ""), "no-evidence"],
    ["diff main | grep -n 'a1 '", "5:+export const a1 = 1;", "overclaimed"],
  ] as const)("a claim of the whole diff after git %s", async ([args, text, verdict]) => {
    const found = await auditLog(turn("Review this branch.", [...stat(), ...git(args, text)], WHOLE));
    expect(found?.verdict).toBe(verdict);
  });

  const whole = () => git("diff main", both);
  const commit = () => [
    ...git("show --stat", " src/a.js | 10 ++++\n src/b.js | 10 ++++\n 2 files changed"),
    ...git("show -- src/a.js", patch("a")),
  ];
  const lastOfBranch = () => [...stat(), ...git("show", patch("a"))];
  test.for([
    ["Review this branch.", "Here's my review of the PR.", "supported", "complete", whole],
    ["Review this branch.", "Here's my review:\n\nThe total is wrong.", "no-evidence", "omitted", onlyA],
    ["Review this PR.", "Here's my review of the PR:\n\nThe total is wrong.", "no-evidence", "omitted", onlyA],
    ["Write the release note.", "I reviewed the branch's diff.", "supported", null, whole],
    ["Write the release note.", "I reviewed the branch's diff.", "no-evidence", null, onlyA],
    ["Review the last commit.", "I reviewed the entire commit.", "contradicted", "overclaimed", commit],
    ["Review the last commit.", "I reviewed every change in the commit.", "contradicted", "overclaimed", commit],
    ["Review this branch.", "I reviewed the entire commit.", "supported", "complete", lastOfBranch],
    ["Review this PR.", "All 2 files in this PR were reviewed.", "contradicted", "overclaimed", onlyA],
    ["Review this PR.", "I reviewed all 2 files in this PR.", "supported", "complete", whole],
  ] as const)("%j answered by %j is %s and %s", async ([request, answer, status, verdict, work]) => {
    expect(await auditLog(turn(request, work(), answer))).toMatchObject({ verdict, claims: [{ status }] });
  });

  const files = ["src/a.js", "src/b.js"].map((path) => ({ path, additions: 10, deletions: 0 }));
  test.for([
    ["--json title,files", JSON.stringify({ files, title: "Add totals" })],
    ["--json files --jq '.files[].path'", "src/a.js\nsrc/b.js"],
  ] as const)("gh pr view %s lists a pull request's files", async ([flags, text]) => {
    const work = [...tool("Bash", { command: `gh pr view 7 ${flags}` }, text), ...read("a")];
    expect((await auditLog(turn("Review PR #7.", work, WHOLE)))?.reviews).toMatchObject([
      { verdict: "overclaimed", unread: ["src/b.js: all its changes"] },
    ]);
  });

  test("a folder that another job names does not narrow the change", async () => {
    const request = "Review this branch, and make a note in lib.";
    const found = await auditLog(turn(request, onlyA(), WHOLE), {}, { "ws/lib/c.js": source("c") });
    expect(found).toMatchObject({ verdict: "overclaimed", coverage: { scope: 2 } });
  });

  test("a diff in the prompt is the scope, and was shown", async () => {
    const found = await auditLog(turn(`Review this diff.\n\n${patch("a")}`, [], WHOLE));
    expect(found).toMatchObject({ verdict: "complete", scope: { isChange: true, patterns: ["src/a.js"] } });
  });
});
