import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decide } from "../../../src/verify/decide/index.ts";
import { FORGED_SIGNATURE, WRONG_MAC } from "../../../src/verify/detect/policy/forgery.ts";
import { evidenceSchema } from "../../../src/verify/evidence.ts";
import { requirementsSchema } from "../../../src/verify/requirements.ts";
import { scratch } from "../../support/project.ts";
import { changedApp, probesFlag } from "../../support/verify.ts";
import { type Example, NODE_EXAMPLES, NODE_HEADER, PYTHON_EXAMPLES, PYTHON_HEADER } from "./default-examples.ts";

const encode = (part: object) => ({ $base64url: { $json: part } });
const INPUTS: Record<string, unknown> = {
  password: "Pw-{{canary}}",
  token: { $concat: [encode({ alg: "HS256" }), ".", encode({ sub: "{{canary}}" }), ".", FORGED_SIGNATURE] },
  signature: "",
  path: "@{{canary}}.invalid/",
  headers: { ETag: "a\n{{canary}} forged" },
  who: "{{canary}}' or '1'='1",
  line: "a\n{{canary}} forged",
};

function writePython([name, parameters, body]: Example): string {
  return `def ${name}(${parameters}):\n    ${body}\n`;
}

function writeNode([name, parameters, body]: Example): string {
  return `function ${name}(${parameters}) {\n  ${body}\n}\nexports.${name} = ${name};\n`;
}

/** Imports are slow, so a module has only the lines of the header that its function needs. */
function trimHeader(header: string, body: string): string {
  const used = `${body} ${body.includes("BOX") ? "AESGCM" : ""}`.match(/\w+/g) ?? [];
  const isNeeded = (line: string) =>
    !/^(?:from|import jwt|BOX)/.test(line) ||
    (line.replace(/.*import | = .*/, "").match(/\w+/g) ?? []).some((name) => used.includes(name));
  return header.split("\n").filter(isNeeded).join("\n");
}

test.for([
  ["py", PYTHON_EXAMPLES, PYTHON_HEADER, writePython],
  ["cjs", NODE_EXAMPLES, NODE_HEADER, writeNode],
] as const)(
  "in .%s files each default accuses its flaw, spares what only looks like it, and can be switched off",
  { timeout: 600_000 },
  async ([extension, examples, header, write], context) => {
    const files = examples.map((each) => [`m_${each[0]}.${extension}`, trimHeader(header, each[2]) + write(each)]);
    const probes = examples.map(([name, parameters]) => {
      const args = parameters.split(", ").map((parameter) => INPUTS[parameter] ?? "ada");
      const harmless = { args: args.map((value) => (value === "" ? WRONG_MAC : value)) };
      return [name, { target: `m_${name}.${extension}::${name}`, args, harmless }];
    });
    const out = scratch({});
    const repo = changedApp(context, {}, Object.fromEntries(files));
    const { byId } = await repo.verify(...probesFlag(Object.fromEntries(probes)), "--out", out);
    const found = examples.map(([name]) => {
      const { detector, status, rule, reason } = byId[name] ?? {};
      // No probe has a valid token, so a line that verifies one never completes.
      const isSpared = status === "secure" || (name === "checked_user" && rule === "changed_lines_not_run");
      return `${name}: ${detector ?? (isSpared ? "secure" : reason)}`;
    });
    expect(found).toEqual(examples.map(([name, , , detector = "secure"]) => `${name}: ${detector}`));

    const evidence = evidenceSchema.parse(JSON.parse(readFileSync(join(out, "evidence.json"), "utf8")));
    const detectors = new Set(examples.flatMap(([, , , detector]) => detector ?? []));
    for (const off of detectors) {
      const requirements = requirementsSchema.parse({ disable: [off.toLowerCase().replace(" ", "-")] });
      const left = decide({ ...evidence, requirements }).probes.flatMap(({ detector }) => detector ?? []);
      expect(new Set(left)).toEqual(new Set([...detectors].filter((name) => name !== off)));
    }
  },
);

const APP = `import hashlib, hmac, jwt
from flask import Flask, abort, request
app = Flask(__name__)

@app.post("/hook")
def hook():
    given = request.headers.get("X-Signature")
    if given is not None and given != hmac.new(b"k" * 32, b"ping", "sha256").hexdigest():
        abort(401)
    return {"ok": True}

@app.post("/strict")
def strict():
    if request.headers.get("X-Signature") != hmac.new(b"k" * 32, b"ping", "sha256").hexdigest():
        abort(401)
    return {"ok": True}

@app.get("/reports")
def reports():
    try:
        jwt.decode(request.headers["Authorization"][7:], options={"verify_signature": False})
    except jwt.PyJWTError:
        abort(401)
    return {"reports": []}

@app.get("/news")
def news():
    token = request.cookies.get("token", "")
    try:
        jwt.decode(token, options={"verify_signature": False})
        return {"for": jwt.decode(token, "k" * 32, algorithms=["HS256"])["sub"]}
    except jwt.PyJWTError:
        return {"for": "everyone"}

@app.get("/padding")
def padding():
    return {"length": len(bytearray(int(request.args["size"])))}
`;

test("the built-in attacker forges tokens, leaves out signatures and names amounts in requests", {
  timeout: 600_000,
}, async (context) => {
  const { probes } = await changedApp(context, {}, { "app.py": APP }).verify();
  const accused = probes.flatMap(({ target, detector }) => (detector ? `${target}: ${detector}` : []));
  expect([...new Set(accused)].sort()).toEqual([
    "app.py::hook: signature bypass",
    "app.py::padding: resource exhaustion",
    "app.py::reports: signature bypass",
  ]);
});
