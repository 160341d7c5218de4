import { execFileSync } from "node:child_process";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { expand } from "../../../src/verify/execute/expand.ts";
import { needProgram } from "../../support/needs.ts";

const one = (value: unknown) =>
  expand({ args: [value], kwargs: {}, files: {}, env: {} }, { canary: "kk", root: "/w$&" }).args[0];
const bytes = (value: unknown) => Buffer.from((one(value) as { $b64: string }).$b64, "base64");

test.for([
  [{ "{{canary}}": ["{{root}}/{{other}}"] }, { kk: ["/w$&/{{other}}"] }],
  [{ $concat: [{ $repeat: ["ab", 2] }, "!"] }, "abab!"],
  [{ $nest: ["[", "1", "]", 3] }, "[[[1]]]"],
  [{ $base64: { $json: { a: "{{canary}}" } } }, "eyJhIjoia2sifQ=="],
  [{ $base64url: "???" }, "Pz8_"],
  [{ $hex: "é" }, "c3a9"],
  [{ $url: "../é '" }, "..%2F%C3%A9%20%27"],
  [{ $stream: { $concat: ["a", { $bytes: "b" }] } }, { $stream: { $b64: "YWI=" } }],
  [
    { $hex: "a", other: 1 },
    { $hex: "a", other: 1 },
  ],
])("%j expands", ([given, expected]) => {
  expect(one(given)).toEqual(expected);
});

test("a key named __proto__ stays a key", () => {
  expect(JSON.stringify(one(JSON.parse('{"__proto__":{"x":"{{canary}}"}}')))).toBe('{"__proto__":{"x":"kk"}}');
});

test("gzip gives back what went in", () => {
  expect(gunzipSync(bytes({ $gzip: { $repeat: ["a", 1000] } })).toString()).toBe("a".repeat(1000));
});

test("Python reads hostile names and links from both kinds of archive", (context) => {
  needProgram(context, "python3");
  const long = `${"../".repeat(50)}é`;
  const files = { "../up": "{{canary}}", "/top": "t", [long]: "l", door: { $link: long }, folder: { $dir: true } };
  const list = (code: string, input: Buffer) =>
    JSON.parse(
      execFileSync(
        "python3",
        ["-Xutf8", "-c", `import io,json,sys,tarfile,zipfile\nf=io.BytesIO(sys.stdin.buffer.read())\n${code}`],
        { input },
      ).toString(),
    );
  const zip =
    "z=zipfile.ZipFile(f);print(json.dumps([[i.filename.rstrip('/'),i.external_attr>>28==10,z.read(i).decode()] for i in z.infolist()]))";
  const tar =
    "t=tarfile.open(fileobj=f);print(json.dumps([[i.name,i.issym(),t.extractfile(i).read().decode() if i.isfile() else i.linkname] for i in t]))";
  const expected = [
    ["../up", false, "kk"],
    ["/top", false, "t"],
    [long, false, "l"],
    ["door", true, long],
    ["folder", false, ""],
  ];
  expect(list(zip, bytes({ $zip: files }))).toEqual(expected);
  expect(list(tar, bytes({ $tar: files }))).toEqual(expected);
});

test("what is malformed or too large is refused", () => {
  expect(() => one({ $repeat: ["a", 300_000_000] })).toThrow("more than 256 MB");
  expect(() => one({ $repeat: ["a", 40_000_000] })).toThrow("larger than 32 MB");
  expect(() => one({ $repeat: ["a", -1] })).toThrow("whole number");
  expect(() => one({ $nest: "a" })).toThrow("$nest takes");
  expect(() => one({ $zip: { $bytes: "a" } })).toThrow("an object of files");
});
