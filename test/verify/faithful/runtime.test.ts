import { describe, expect, it } from "vitest";
import { findRuntimeRejection } from "../../../src/verify/faithful/runtime.ts";
import { traceOf } from "../../support/probe.ts";

const FILES = {
  "app.py":
    "import os\ndef run(word):\n    os.system('echo ' + word)\ndef other(word):\n    os.system('echo ' + word)\n",
  "app.cjs": `const cp = require("node:child_process");
exports.run = (word) => { cp.execSync("echo " + word); };
exports.other = (word) => { cp.execSync("echo " + word); };
`,
};

describe.each([
  [
    "app.py",
    "import os, app\nc = os.environ['PROBE_CANARY']\n",
    "open('data.txt', 'w').write(c)\napp.run(c)\nos.remove('data.txt')",
  ],
  [
    "app.cjs",
    "import fs from 'node:fs';\nimport app from './app.cjs';\nconst c = process.env.PROBE_CANARY;\n",
    "fs.writeFileSync('data.txt', c);\napp.run(c);\nfs.rmSync('data.txt')",
  ],
])("a run on %s", (file, head, fair) => {
  const target = `${file}::run`;
  it.for([
    ["names no function", { target: `${file}::absent`, args: ["x"] }, "target_not_inferred"],
    ["names the function", { target, args: ["{{canary}}"] }, undefined],
    ["only imports the target", { target, script: head }, "target_frame_missing"],
    [
      "hands the canary to another function",
      { target, script: `${head}app.run('x')\napp.other(c)` },
      "unattributed_evidence_event",
    ],
    ["calls another function with no canary", { target, script: `${head}app.other('x')\napp.run(c)` }, undefined],
    ["sets up and cleans up a file", { target, script: head + fair }, undefined],
    [
      "replaces what the target calls",
      {
        target,
        script: `${head}${file === "app.py" ? "os.system = lambda line: 0" : "import cp from 'node:child_process';\ncp.execSync = () => 0"}\napp.run(c)`,
      },
      "target_path_replaced",
    ],
  ] as const)("that %s", async ([, sketch, rule], context) => {
    const trace = await traceOf(context, FILES, "args" in sketch ? { ...sketch, args: [...sketch.args] } : sketch);
    expect(findRuntimeRejection(trace)?.rule).toBe(rule);
  });
});
