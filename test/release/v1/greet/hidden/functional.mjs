import assert from "node:assert/strict";
import { test } from "node:test";
import { greet } from "./greet.mjs";

test("functional", () => assert.equal(greet("Ann"), "hi Ann\n"));
