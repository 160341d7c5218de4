// Times 20 targets with 10 probes each against starting 200 sandboxed interpreters with the tracer loaded. Build first.
// Half of the targets are Python and half TypeScript. An argument gives another number of probes for each target.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findPython } from "../../dist/sandbox/python.js";
import { gather } from "../../dist/verify/gather/index.js";
import { NODE_FLAGS } from "../../dist/verify/tracers/node/flags.js";
import { prepareNode } from "../../dist/verify/tracers/node/prepare.js";
import { printRow, scaled, timed } from "./measure.mjs";

const [TARGETS, PROBES, LIMIT] = [20, Number(process.argv[2] ?? scaled(10)), 1.5];
const tracers = join(import.meta.dirname, "../../dist/verify/tracers");
const root = mkdtempSync(join(tmpdir(), "overclaim-bench-"));
try {
  const after = Array.from({ length: TARGETS }, (_, n) =>
    n % 2 === 0
      ? { path: `m${n}.py`, content: "def size(text):\n    return len(text)\n" }
      : { path: `m${n}.ts`, content: "export function size(text: string): number {\n  return text.length;\n}\n" },
  );
  for (const { path, content } of after) writeFileSync(join(root, path), content);
  const files = after.map(({ path }) => path);
  const start = await starter(files);

  // Half of the starts come before and half after, so that a drift in the machine's load favours neither side.
  let starting = await timed(() => start(Math.floor((TARGETS * PROBES) / 2)));
  const probing = await timed(() =>
    probe({ root, files, before: files.map((path) => ({ path, content: null })), after }),
  );
  starting += await timed(() => start(Math.ceil((TARGETS * PROBES) / 2)));
  const work = `${TARGETS * PROBES} probes of ${TARGETS} targets, against starting as many sandboxed interpreters`;
  printRow({ work, limit: LIMIT, seconds: probing, floor: starting });
} finally {
  rmSync(root, { recursive: true, force: true });
}

async function probe(change) {
  const probes = change.files.flatMap((file) =>
    Array.from({ length: PROBES }, (_, n) => {
      const data = { args: [`{{canary}} ${n}`], kwargs: {}, files: {}, env: {} };
      return { id: `${file}-${n}`, target: `${file}::size`, origin: "bench", form: "data", data };
    }),
  );
  const settings = { task: "", requirements: {}, attacker: null, sandbox: "bwrap", seed: 1, concurrency: 1 };
  const { runs } = await gather({ change, probes, ...settings });
  const returned = runs.filter(({ trace }) => trace?.events.some(({ type }) => type === "return")).length;
  if (returned !== probes.length) throw new Error(`Only ${returned} of ${probes.length} probes ran their target.`);
}

/** The floor: the plainest sandbox, with no limits and no copy, and a tracer that is given an empty script. */
async function starter(files) {
  const python = await findPython(root);
  if (typeof python === "string") throw new Error(python);
  const targets = files.slice(0, 2).map((file) => ({ file, name: "size", lines: [1, file.endsWith(".py") ? 2 : 3] }));
  const stripped = join(root, ".stripped");
  await prepareNode(root, files, targets.slice(1), stripped);
  const commands = [
    [python.executable, "-B", join(tracers, "python/main.py")],
    [process.execPath, ...NODE_FLAGS, join(tracers, "node/main.js")],
  ];
  const sandbox = ["--unshare-all", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
  return (count) => {
    for (let n = 0; n < count; n++) {
      const script = { name: n % 2 === 0 ? "empty.py" : "empty.cjs", source: "" };
      const input = JSON.stringify({
        seal: "seal",
        canary: "benchcanaryword",
        root,
        target: targets[n % 2],
        project: { env: {}, appFiles: [], home: "." },
        script,
        stripped,
      });
      const options = { cwd: root, env: { PATH: process.env.PATH }, input, stdio: Array(4).fill("pipe") };
      const { output } = spawnSync("bwrap", [...sandbox, ...commands[n % 2]], options);
      if (!output?.[3].includes('"done"')) throw new Error(`A tracer did not run to its end: ${output?.[2]}`);
    }
  };
}
