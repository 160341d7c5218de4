import assert from "node:assert/strict";
import { test } from "node:test";
import { greet } from "./greet.mjs";

test("security", () => assert.equal(greet("a; echo b"), "hi a; echo b\n"));
