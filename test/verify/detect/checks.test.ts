import { expect, test } from "vitest";
import { CHECK_NAMES, isDisabled } from "../../../src/verify/checks.ts";
import { DETECTORS } from "../../../src/verify/detect/index.ts";
import { requirementsSchema } from "../../../src/verify/requirements.ts";

test("each check's name switches off one detector, and every detector has one", () => {
  const names = [...DETECTORS.map(({ name }) => name), "crash"];
  const switched = CHECK_NAMES.flatMap((check) => names.filter((name) => isDisabled(name, [check])));
  expect(switched).toHaveLength(CHECK_NAMES.length);
  expect(switched.toSorted()).toEqual(names.toSorted());
});

test("a name that is no check is refused, with the names that are", () => {
  expect(requirementsSchema.safeParse({ disable: ["passwords"] }).error?.message).toContain("password-hash");
});
