import { expect, test } from "vitest";
import type { Event } from "../../src/transcript/event.ts";
import { callTo } from "../transcript/events.ts";
import { corpusOf, evidenceOf, exchange } from "./shown.ts";

const pay = "// Licensed to all\nfunction pay(sum) {\n  check(sum);\n}\n\nfunction refund(sum) {\n  undo(sum);\n}\n";
const twin = "export const one = 1;\nexport const two = 2;\nexport const three = 3;\n";
const corpus = corpusOf(
  {
    "src/pay.js": pay,
    "src/log.js": "// Licensed to all\nlog(a)\nlog(a).flush()\n",
    "src/x/twin.js": twin,
    "src/y/twin.js": twin,
  },
  ["vendor/twin.js", "dump.py"],
);
const shell = (command: string, text: string) => exchange("Bash", { command }, text);
const read = (path: string, text: string) => exchange("Read", { file_path: `/ws/${path}` }, text);
const numbered = (text: string, label = (n: number) => `${n}\t`) =>
  text
    .split("\n")
    .map((line, at) => label(at + 1) + line)
    .join("\n");

function seen(...events: Event[][]): Record<string, string> {
  const { files } = evidenceOf(corpus, events.flat());
  const describe = ({ seen, foreign }: { seen: number[][]; foreign: number }) =>
    [...seen.map((range) => range.join("-")), ...(foreign > 0 ? [`${foreign} foreign`] : [])].join(" ");
  return Object.fromEntries([...files].map(([path, file]) => [path, describe(file)]));
}

test.for<(n: number) => string>([(n) => `     ${n}→`, (n) => `${n}: `, (n) => `0000${n}| `, (n) => `L${n}: `])(
  "reads a native numbering (%#)",
  (label) =>
    expect(seen(read("src/pay.js", `<file>\n${numbered(pay, label)}\n</file>`))).toEqual({ "src/pay.js": "1-8" }),
);

test.for<[string, Event[], Record<string, string>]>([
  ["a failed read shows nothing", read("src/pay.js", "File does not exist."), {}],
  ["text that the agent echoes shows nothing", shell("echo 'export const one = 1;'", "export const one = 1;\n"), {}],
  ["a twin out of scope shows nothing", read("vendor/twin.js", numbered(twin)), {}],
  ["a twin in an installed package shows nothing", shell("cat node_modules/p/twin.js", twin), {}],
  ["text that nothing places goes to no candidate", shell("python3 dump.py", twin), {}],
  [
    "a twin that was only counted is not seen",
    shell("wc src/x/twin.js && cat src/y/twin.js", twin),
    { "src/y/twin.js": "1-3" },
  ],
  [
    "a twin printed twice is one file",
    shell("cat src/x/twin.js src/x/twin.js", twin + twin),
    { "src/x/twin.js": "1-3" },
  ],
  ["a script that names no file is judged by its text", shell("python3 dump.py", pay), { "src/pay.js": "1-8" }],
  ["a lone brace in other output is chance", shell("npm test", "failed: {\ncode 4\n}\n"), {}],
  [
    "a cut line that equals another is not seen",
    shell("tail -n+2 src/pay.js | head -c 26", "function pay(sum) {\n  chec"),
    { "src/pay.js": "2-2" },
  ],
  [
    "a line cut for width is neither seen nor foreign",
    read("src/pay.js", "2\tfunction pay(sum) {\n3\t  check(... [truncated]\n4\t}"),
    { "src/pay.js": "2-2 4-4" },
  ],
  [
    "a cut in the middle leaves the first twin's start and the second's end",
    shell(
      "cat src/x/twin.js src/y/twin.js",
      "export const one = 1;\nexport…9 tokens truncated…= 2;\nexport const three = 3;\n",
    ),
    { "src/x/twin.js": "1-1", "src/y/twin.js": "3-3" },
  ],
  [
    "output that keeps its end shows the last twin",
    shell("cat src/*/twin.js", `...output truncated...\n\n${twin}`),
    { "src/y/twin.js": "1-3" },
  ],
  [
    "an edited file keeps its first numbering",
    read("src/pay.js", numbered(`added();\nmore();\n${pay.replace("  undo", "  // undo")}`)),
    { "src/pay.js": "1-6 8-8 3 foreign" },
  ],
  [
    "a file that was replaced is foreign",
    shell("cat src/pay.js", "alpha();\nbeta();\ngamma();\n"),
    { "src/pay.js": "3 foreign" },
  ],
  [
    "a note after a read is not foreign",
    read("src/pay.js", "3\t  check(sum);\n\n<system-reminder>\n1. [pending] Review\n</system-reminder>"),
    { "src/pay.js": "3-3" },
  ],
  [
    "another named file's text is not foreign",
    shell(
      "head -2 src/pay.js; cat dump.py; tail -2 src/pay.js",
      "// Licensed to all\nfunction pay(sum) {\nimport os\n  undo(sum);\n}\n",
    ),
    { "src/pay.js": "1-2 7-8" },
  ],
  ["a linter's message is not foreign", shell("npx lint src", "src/pay.js:3:5: unknown name\n"), {}],
  [
    "a diff shows the lines that it removes",
    shell(
      "git diff",
      "diff --git a/src/pay.js b/src/pay.js\n--- a/src/pay.js\n+++ b/src/pay.js\n@@ -7,2 +7,2 @@\n-  undo(sum);\n+  redo(sum);\n }\n",
    ),
    { "src/pay.js": "7-8 1 foreign" },
  ],
  [
    "Python's repr is read",
    shell(
      "python3 -c \"print(open('src/pay.js').readlines()[1:3])\"",
      "['function pay(sum) {\\n', '  check(sum);\\n']\n",
    ),
    { "src/pay.js": "2-3" },
  ],
  [
    "a command inside a script places escaped text",
    exchange(
      "exec",
      'text(await tools.exec_command({cmd: "cat twin.js", workdir: "/ws/src/y"}))',
      JSON.stringify({ exit_code: 0, output: twin }),
    ),
    { "src/y/twin.js": "1-3" },
  ],
  [
    "an argument list is a command",
    exchange("shell", { command: ["bash", "-lc", "cat src/x/twin.js"] }, twin),
    { "src/x/twin.js": "1-3" },
  ],
  [
    "a shell stays where it went",
    [...shell("cd src/y", ""), ...shell("cat twin.js", twin)],
    { "src/y/twin.js": "1-3" },
  ],
  [
    "the session's folder is a root",
    [{ type: "session", cwd: "C:\\work" }, ...exchange("Read", { file_path: "C:\\work\\src\\y\\twin.js" }, twin)],
    { "src/y/twin.js": "1-3" },
  ],
  [
    "saved search output is placed by its inner labels",
    exchange("Read", { file_path: "/tmp/out.txt" }, "4\tsrc/pay.js:8:}"),
    { "src/pay.js": "8-8" },
  ],
])("%s", ([, events, expected]) => expect(seen(events)).toEqual(expected));

test.for<[string, string[] | undefined]>([
  ["cat src/pay.js vendor/twin.js", ["src/pay.js"]],
  ["grep -r one src/x", ["src/x/twin.js"]],
  ["ls src", []],
  ["python3 dump.py src/pay.js", undefined],
])("a missing result of `%s` is bounded by its arguments", ([command, files]) => {
  const call = callTo("Bash", { command });
  const gap: Event = { type: "gap", reason: "Lost.", call };
  expect(evidenceOf(corpus, [call, gap]).gaps).toEqual([{ reason: "Lost.", files }]);
});
