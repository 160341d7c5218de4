import { expect, test } from "vitest";
import { corpusOf, evidenceOf, exchange } from "./shown.ts";

const plain = "function pay(sum) {\n\n  check(sum);\n}\n";
const corpus = corpusOf({
  "src/pay.js": plain,
  "src/menu.js": Buffer.from('serve("café");\nserve("thé");\n', "latin1").toString(),
  "src/colour.txt": "a \x1b[31mred\x1b[0m word\n",
  "src/min.js": "var a=1;var b=2;",
  "src/data.json": '{"rate":3}',
});
const wide = Buffer.from(`\uFEFF${plain}`, "utf16le").toString();

test.for<[string, string, string, Record<string, number>]>([
  [
    "the file after UTF-16 is seen",
    "cat src/pay.js src/min.js",
    `${wide}var a=1;var b=2;`,
    { "src/pay.js": 3, "src/min.js": 1 },
  ],
  ["UTF-16 printed as bytes is seen", "cat src/pay.js", wide, { "src/pay.js": 3 }],
  [
    "Latin-1 that a tool decoded is seen",
    "iconv -f latin1 src/menu.js",
    'serve("café");\nserve("thé");\n',
    { "src/menu.js": 2 },
  ],
  [
    "a file's own colour codes survive a label",
    "grep -rn a src",
    "src/colour.txt:1:a \x1b[31mred\x1b[0m word\n",
    { "src/colour.txt": 1 },
  ],
  [
    "one-line files that run into the next header are seen",
    'for f in src/min.js src/data.json src/pay.js; do echo "=== $f"; cat $f; done',
    `=== src/min.js\nvar a=1;var b=2;=== src/data.json\n{"rate":3}=== src/pay.js\n${plain}`,
    { "src/min.js": 1, "src/data.json": 1, "src/pay.js": 3 },
  ],
  [
    "one-line files that run into each other are seen",
    "cat src/min.js src/data.json",
    'var a=1;var b=2;{"rate":3}',
    { "src/min.js": 1, "src/data.json": 1 },
  ],
  ["a one-line file that was cut is not", "cat src/min.js src/data.json | head -c 12", "var a=1;var ", {}],
])("%s", ([, command, text, expected]) => {
  const { files } = evidenceOf(corpus, exchange("Bash", { command }, text));
  const counts = [...files].flatMap(([path, { count }]) => (count > 0 ? [[path, count]] : []));
  expect(Object.fromEntries(counts)).toEqual(expected);
});
