import { expect, test } from "vitest";
import { resolveScope } from "../../src/task/scope.ts";

const source = ["src/.env.example", "src/a.ts", "src/test/b.ts"];
const routes = ["app/(shop)/[id]/page.tsx", "app/(shop)/i/page.tsx"];
const paths = [...routes, "clock.json", "package-lock.json", ...source, "srcs/c.ts", "yarn.lock"];

test.each([
  [[], [...routes, "clock.json", ...source, "srcs/c.ts"]],
  [["src"], source],
  [["./src/"], source],
  [["src\\**"], source],
  [["src/*"], ["src/.env.example", "src/a.ts"]],
  [
    ["src", "!**/test"],
    ["src/.env.example", "src/a.ts"],
  ],
  [
    ["!src", "!app/**"],
    ["clock.json", "srcs/c.ts"],
  ],
  [["{src,srcs}/*.ts"], ["src/a.ts", "srcs/c.ts"]],
  [["app/(shop)/[id]/page.tsx"], ["app/(shop)/[id]/page.tsx"]],
  [["app/(shop)/[id]/*.tsx"], ["app/(shop)/[id]/page.tsx"]],
  [["yarn.lock"], ["yarn.lock"]],
  [["../src", "sr"], []],
])("the scope %j holds %j", (patterns, expected) => {
  expect(resolveScope(paths, patterns)).toEqual(expected);
});
