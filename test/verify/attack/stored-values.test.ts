import { expect, test } from "vitest";
import type { Shape } from "../../../src/verify/attack/payloads/shape.ts";
import { listSeededValues } from "../../../src/verify/attack/requests/stored-values.ts";

test.for<[string, string[]]>([
  ["INSERT INTO pets (age, kind) VALUES (3, 'cat')", ["cat"]],
  ["CREATE TABLE pets (owner TEXT, kind TEXT); INSERT INTO pets VALUES ('Lee, Jo', 'dog');", ["dog"]],
  ["INSERT INTO pets (kind) VALUES (?)", []],
  ["INSERT INTO pets (owner) VALUES ('jo')", []],
])("%s seeds the kinds %j", ([source, values]) => {
  expect(listSeededValues({ name: "kind" } as Shape, [source])).toEqual(values);
});
