import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fastGlob from "fast-glob";
import { expect, test } from "vitest";
import { type Random, seededRandom, shuffled } from "../../src/stats/random.ts";
import { needProgram, root } from "../support/needs.ts";
import { type Comparison, compare, corpusOf, evidenceOf, exchange } from "./shown.ts";
import { pick, waysOf } from "./ways.ts";

const HEADER = ["/*", " * Copyright the authors. License: MIT.", " * Keep this notice in every copy.", " */", ""];
const COMMON = ["}", "  }", "  });", "", "", "  return total;", "\treturn null;", "  if (!ok) {", "  } else {"];
const BLOCK = ["  try {", "    await flush(queue);", "  } finally {", "    release();", "  }"];
const PATHS = ["src/a.js", "src/b-2.js", "src/two words.js", "src/lib/a.js", "src/lib/index.js", "src/index.js"];

function madeUp(random: Random): Record<string, string> {
  const own = () => {
    const id = Math.floor(random() * 1e6);
    return pick(
      [
        `const v${id} = "a\\n${id}";`,
        `\tcall(${id},\t'é日本');  `,
        `  ${id}: total,`,
        `- item ${id}`,
        `if (x > ${id}) {`,
      ],
      random,
    );
  };
  const text = () => {
    const body = Array.from({ length: 3 + random() * 30 }, () =>
      pick([[own()], [own()], [own()], [pick(COMMON, random)], [pick(COMMON, random)], BLOCK], random),
    );
    const ending = random() < 0.2 ? "\r\n" : "\n";
    return [...(random() < 0.7 ? HEADER : []), ...body.flat(), "}"].join(ending) + (random() < 0.25 ? "" : ending);
  };
  const files = Object.fromEntries(PATHS.map((path) => [path, text()]));
  return { ...files, "src/lib/twin.js": files["src/a.js"] ?? "" };
}

function installed(random: Random): Record<string, string> {
  const paths = fastGlob.sync("{execa/lib,fast-glob/out,yaml/dist}/**/*.js", {
    cwd: join(root, "node_modules"),
    absolute: true,
  });
  const chosen = shuffled(paths.sort(), random);
  return Object.fromEntries(PATHS.map((path, at) => [path, readFileSync(chosen[at] ?? "", "utf8")]));
}

const ROUNDS = Number(process.env.EVIDENCE_ROUNDS ?? 3);

test.for([
  ["made-up files with shared headers, twins and repeated blocks", madeUp],
  ["the source of installed packages", installed],
] as const)("credits what real programs print of %s", { timeout: 300_000 }, ([, filesOf], context) => {
  needProgram(context, "bash", "git", "rg", "awk", "tac");
  const total: Comparison = { right: 0, extra: [], missed: [] };
  const foreign: string[] = [];
  for (let seed = Number(process.env.EVIDENCE_SEED ?? 1), round = 0; round < ROUNDS; seed++, round++) {
    const random = seededRandom(seed);
    const files = filesOf(random);
    const cwd = mkdtempSync(join(tmpdir(), "evidence-"));
    context.onTestFinished(() => rmSync(cwd, { recursive: true }));
    const env = { PATH: process.env.PATH, HOME: cwd, LC_ALL: "C" };
    const run = (command: string) =>
      spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }).stdout;
    for (const [path, text] of Object.entries({ ...files, "vendor/copy.js": files["src/index.js"] ?? "" })) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    run("git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm first");
    const corpus = corpusOf(files, ["vendor/copy.js"]);
    for (const [name, { command, shown }] of Object.entries(waysOf(corpus.scope, random))) {
      const evidence = evidenceOf(corpus, exchange("Bash", { command }, run(command)), cwd);
      compare(total, `${seed} ${name}`, corpus, evidence, shown);
      if ([...evidence.files.values()].some((file) => file.foreign > 0)) foreign.push(`${seed} ${name}`);
    }
  }
  const { right, extra, missed } = total;
  if (process.env.FIGURES) console.log({ right, extra: extra.length, missed: missed.length });
  expect(right / (right + extra.length), extra.slice(0, 20).join("\n")).toBeGreaterThanOrEqual(0.995);
  expect(right / (right + missed.length), missed.slice(0, 20).join("\n")).toBeGreaterThanOrEqual(0.99);
  expect(foreign).toEqual([]);
});
