import fc from "fast-check";
import { expect, test } from "vitest";
import { findSecrets, maskText, openMasker } from "../../src/agent/secrets.ts";

test("a secret has 8 characters or more and a telling name", () => {
  const env = { A_KEY: "12345678", my_token: "abcdefgh", PASSWD: "1234567", USER: "somebody", SECRET: "abcdefgh" };
  expect(findSecrets(env)).toEqual(["12345678", "abcdefgh"]);
});

test("masks the same wherever the stream is cut", () => {
  const secrets = ["abababac", "abababacdd", "clé-secrète", "acddxxxx"];
  const piece = fc.constantFrom(...secrets, "ab", "a", "dd", "xxxx", "é", " ", "clé-");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), fc.integer({ min: 1, max: 12 }), (pieces, size) => {
      const bytes = Buffer.from(pieces.join(""));
      const masker = openMasker(secrets);
      const out = [];
      for (let at = 0; at < bytes.length; at += size) out.push(masker.push(bytes.subarray(at, at + size)));
      const expected = pieces.join("").replace(/abababacdd|abababac|clé-secrète|acddxxxx/g, "[secret]");
      expect(Buffer.concat([...out, masker.end()]).toString()).toBe(expected);
    }),
    { seed: 2, numRuns: 500 },
  );
});

test("holds back only what may begin a secret, and passes bytes that are not text", () => {
  const masker = openMasker(["sk-12345678"]);
  expect(masker.push(Buffer.from("\xff\x00 done\nsk-1", "latin1")).toString("latin1")).toBe("\xff\x00 done\n");
  expect(masker.end().toString()).toBe("sk-1");
});

test("masks the forms that other encoders write", () => {
  const forms = ["p\\u00e4ss\\/w&rd", "p\\u00e4ss/w&rd", "päss/w\\u0026rd", "p%C3%A4ss%2Fw%26rd"];
  expect(forms.map((form) => maskText(form, ["päss/w&rd"]))).toEqual(Array(4).fill("[secret]"));
});

test("JSON stays valid and loses the secret, at one level or two", () => {
  const unit = fc.constantFrom(...'nu0a"\\/\né\u0001');
  const edge = fc.string({ unit, maxLength: 3 });
  fc.assert(
    fc.property(edge, edge, edge, edge, edge, (before, head, middle, tail, after) => {
      const secret = `${head}WXYZ${middle}QRST${tail}`;
      const once = JSON.stringify({ text: before + secret + after });
      expect(JSON.parse(maskText(once, [secret])).text).not.toMatch(/WXYZ|QRST/);
      expect(JSON.parse(JSON.parse(maskText(JSON.stringify(once), [secret]))).text).not.toMatch(/WXYZ|QRST/);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

test.for([
  ["nabcdefg", '{"a":"\\nabcdefg"}', { a: "\n[secret]" }],
  ["abcdefg\\", '{"a":"abcdefg\\""}', { a: '[secret]"' }],
  ["12345678", '{"a":12345678}', { a: 99999999 }],
] as const)("JSON stays valid where %s only looks like its syntax", ([secret, text, expected]) => {
  expect(JSON.parse(maskText(text, [secret]))).toEqual(expected);
});
