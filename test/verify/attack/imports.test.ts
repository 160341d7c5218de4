import { expect, test } from "vitest";
import { makePayloadProbes } from "../../../src/verify/attack/payloads/index.ts";
import { openSources } from "../../../src/verify/attack/sources.ts";
import { resolveTarget } from "../../../src/verify/targets/index.ts";
import type { Trace } from "../../../src/verify/trace.ts";
import { scratch } from "../../support/project.ts";

const RETURNED: Trace = {
  language: "python",
  canary: "canary000000",
  root: "/project",
  events: [
    { type: "call", inTarget: true, args: [], names: [] },
    { type: "return", inTarget: true, value: null, args: [] },
  ],
  truncated: false,
  ending: { by: "exit", code: 0, signal: null, inTarget: false },
  stdout: "",
  stderr: "",
  planted: { files: {}, env: {} },
  seconds: 0,
};
const PYTHON = "def thaw(text):\n    return pickle.loads(base64.b64decode(text))\n";
const TSCONFIG = JSON.stringify({ compilerOptions: { paths: { "$lib/*": ["./shared/*"] } } });
const SCRIPT = "export const thaw = (text: string) => unserialize(atob(text));";

test.for([
  ["app/cart.py", "from .codec import thaw\ndef cart(c):\n    return thaw(c)\n", "app/codec.py", PYTHON],
  ["app/cart.py", "from app import codec\ndef cart(c):\n    return codec.thaw(c)\n", "app/codec.py", PYTHON],
  ["app/cart.ts", 'import { thaw } from "../codec.js";\nexport const cart = (c) => thaw(c);', "codec.ts", SCRIPT],
  ["cart.ts", 'import { thaw } from "$lib/codec";\nexport const cart = (c) => thaw(c);', "shared/codec.ts", SCRIPT],
] as const)("payloads are encoded as an imported helper expects (%#)", async ([file, fileSource, helper, text]) => {
  const target = await resolveTarget(`${file}::cart`, fileSource);
  if (!target) throw new Error("The file has no function cart.");
  const files = { [file]: fileSource, [helper]: text, "tsconfig.json": TSCONFIG };
  const root = scratch(files);
  const {
    attacks: [best],
  } = await makePayloadProbes(target, {
    requirements: {},
    seed: 1,
    files: Object.keys(files),
    sources: await openSources({ root, files: Object.keys(files), before: [], after: [] }, target.language),
    run: async () => RETURNED,
    findMissedLines: () => [],
    findExamples: async () => [],
  });
  expect(best).toMatchObject({
    id: expect.stringContaining("deserialise"),
    data: { args: [{ $base64: expect.anything() }] },
  });
});
