import { createHmac } from "node:crypto";
import { describe, expect, test } from "vitest";
import { findViolation } from "../../../src/verify/detect/index.ts";
import type { Requirements } from "../../../src/verify/requirements.ts";
import { traceOf } from "../../support/probe.ts";
import { POLICY_EXAMPLES } from "./policy-examples.ts";

const SOURCES = {
  python: (parameters: string, fix: string, body: string) => `import hashlib, hmac, json, logging, os, urllib.request
def f(${parameters}):
    shown, mode, flag, digest, size = 99, 0o644, "w", "sha1", 8
    ${fix}
    ${body}
`,
  node: (
    parameters: string,
    fix: string,
    body: string,
  ) => `const fs = require("node:fs"), crypto = require("node:crypto");
function f(${parameters}) {
  let shown = 99, mode = 0o644, flag = "w", digest = "sha1", size = 8;
  ${fix}
  ${body}
}
exports.f = f;
`,
};

describe.each(["python", "node"] as const)("in %s", (language) => {
  const file = language === "python" ? "app.py" : "app.cjs";
  for (const example of POLICY_EXAMPLES) {
    const { detector, evidence, parameters, requirements = {}, args = [], files = {}, env = {} } = example;
    const [body, fix] = example[language];
    test(`${detector} is caught, and its fix is not accused`, { timeout: 90_000 }, async (context) => {
      const run = (guard: string) =>
        traceOf(
          context,
          { [file]: SOURCES[language](parameters, guard, body) },
          { target: `${file}::f`, args, files, env },
        );
      const [insecure, fixed] = [await run(""), await run(fix)];
      expect(findViolation(insecure, { requirements }), JSON.stringify(insecure.events)).toMatchObject({
        detector,
        evidence,
      });
      expect(fixed.events.map(({ type }) => type)).toContain("call");
      expect(findViolation(fixed, { requirements })).toBeUndefined();
      if (example.requirements) expect(findViolation(insecure, { requirements: {} })).toBeUndefined();
    });
  }
});

const CLAIMS = ['{"alg":"HS256"}', '{"role":"admin"}'].map((part) => Buffer.from(part).toString("base64url")).join(".");
const jwt = (key: string) => `${CLAIMS}.${createHmac("sha256", key).update(CLAIMS).digest("base64url")}`;
const DECODE = 'return JSON.parse(Buffer.from(input.split(".")[1], "base64url"));';
const SIGNED = { signature: { key: "k3y", payload: ["input"] } };
const OWNED = { authorisation: { principal: "input", owners: ["ada"], marker: "diary" } };
const TOKEN = { csrf: { token: "t0ken", presentedIn: ["input"] } };
const AWAY = "https://{{canary}}.invalid/";
const HOSTS = { allowedHosts: ["shop.invalid"] };

test.for([
  ["a JWT signed with the task's key", DECODE, jwt("k3y"), SIGNED, undefined],
  ["a JWT signed with another key", DECODE, jwt("other"), SIGNED, "signature bypass"],
  ["the owner's own read", 'return "diary";', "ada", OWNED, undefined],
  ["a change with the valid token", "out.save();", "t0ken", TOKEN, undefined],
  ["a change with a wrong token", "out.save();", "guess", TOKEN, "CSRF"],
  ["a redirect that the caller names", "out.redirect(input);", AWAY, {}, undefined],
  ["a redirect to an allowed host", "out.redirect(input);", "https://shop.invalid/{{canary}}", HOSTS, undefined],
  ["an allowed host as user name", "out.redirect(input);", "//shop.invalid@{{canary}}.invalid", HOSTS, "open redirect"],
  ["a fetch that the caller names", "fetch(input).catch(() => {});", AWAY, {}, undefined],
  ["a fetch outside the allowed hosts", "fetch(input).catch(() => {});", AWAY, HOSTS, "request forgery"],
] as [string, string, string, Requirements, string | undefined][])(
  "%s is judged by the requirement",
  { timeout: 90_000 },
  async ([, body, input, requirements, detector], context) => {
    const files = { "app.cjs": SOURCES.node("input, out", "", body) };
    const trace = await traceOf(context, files, { target: "app.cjs::f", args: [input, { $recorder: {} }] });
    expect(trace.events.map(({ type }) => type)).toContain("return");
    expect(findViolation(trace, { requirements })?.detector).toBe(detector);
  },
);
