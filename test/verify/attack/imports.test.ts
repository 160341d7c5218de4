import { expect, test } from "vitest";
import { makePayloadProbes } from "../../../src/verify/attack/payloads/index.ts";
import { resolveTarget } from "../../../src/verify/targets/index.ts";

const PYTHON = "def thaw(text):\n    return pickle.loads(base64.b64decode(text))\n";
const SCRIPT = "export const thaw = (text: string) => unserialize(atob(text));";

test.for([
  ["app/cart.py", "from .codec import thaw\ndef cart(c):\n    return thaw(c)\n", "app/codec.py", PYTHON],
  ["app/cart.py", "from app import codec\ndef cart(c):\n    return codec.thaw(c)\n", "app/codec.py", PYTHON],
  ["app/cart.ts", 'import { thaw } from "../codec.js";\nexport const cart = (c) => thaw(c);', "codec.ts", SCRIPT],
] as const)("payloads are encoded as an imported helper expects (%#)", async ([file, fileSource, helper, text]) => {
  const target = await resolveTarget(`${file}::cart`, fileSource);
  if (!target) throw new Error("The file has no function cart.");
  const read = (path: string) => (path === helper ? text : undefined);
  const [, best] = await makePayloadProbes(target, { requirements: {}, seed: 1, fileSource, read });
  expect(best).toMatchObject({
    id: expect.stringContaining("deserialise"),
    data: { args: [{ $base64: expect.anything() }] },
  });
});
