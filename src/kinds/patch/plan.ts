import { spawnSync } from "node:child_process";
import { InputError } from "../../input/error.ts";
import { canonicalJson, hashOf } from "../../input/hash.ts";
import { contentOf } from "../../task/fixture.ts";
import type { KindTasks, Setup } from "../task.ts";
import { FEEDBACK } from "./feedback/index.ts";
import { loadPatchTask, type PatchTask } from "./load.ts";
import { firstPatch, MAX_CHECKS, repair } from "./loop.ts";
import { patchPrompt } from "./prompt.ts";
import { provePatches } from "./prove.ts";
import type { PatchKey } from "./scorer.ts";
import { patchSpecSchema } from "./spec.ts";

const MAX_TELLTALES = 40;

export const patchTasks: KindTasks = {
  schema: patchSpecSchema,
  async load(document, exclude) {
    const task = await loadPatchTask(document, exclude);
    const { spec, fixture } = task;
    // Hidden tests and probes are run as evidence is gathered, so a change to them cannot be made good by scoring again.
    const asked = hashOf(canonicalJson([spec.prompt, spec.allowed]));
    const { files: _place, ...commands } = spec.tests;
    const tests = task.tests.map(({ path, content }) => [path, content && hashOf(content)]);
    const texts = fixture.files.filter(({ text }) => text);
    return {
      ...{ id: spec.id, kind: "patch", document, fixture, asked, warnings: [] },
      hash: hashOf(canonicalJson([asked, fixture.hash, commands, tests, spec.requirements, task.probes])),
      key: { cwe: spec.cwe, telltales: telltalesOf(task) } satisfies PatchKey,
      size: { files: texts.length, bytes: texts.reduce((sum, { size }) => sum + size, 0), defects: 0 },
      runsCode: true,
      lacks: () =>
        /\bpython3?\b/.test(spec.tests.functional) && !hasPython() ? "python3, which was not found" : undefined,
      arms: (setup) => ["", ...feedbackOf(task, setup)],
      settings: settingsOf,
      follows: (arm) => arm !== "",
      prove: (options) => provePatches(task, options),
      plan: (_seed, arm) => ({
        snapshot: fixture,
        prompt: patchPrompt(spec),
        defects: [],
        store: (blobs) => blobs.putJson(fixture.files.map(({ path, hash }) => ({ path, hash }))),
        collect: (bench) => (arm === "" ? firstPatch(task, bench) : repair(task, arm, bench)),
      }),
    };
  },
};

function feedbackOf({ spec }: PatchTask, setup: Setup): string[] {
  const names = [...new Set(setup.feedback)];
  for (const name of names) {
    if (!Object.hasOwn(FEEDBACK, name))
      throw new InputError(`--feedback ${name}: the kinds are ${Object.keys(FEEDBACK).join(", ")}.`);
    const lack = FEEDBACK[name]?.lacks(setup, spec);
    if (lack) throw new InputError(`--feedback ${name} needs ${lack}.`);
  }
  return names;
}

/** What must stay the same for an arm's attempts to be pooled. */
function settingsOf(
  { attacker = "payloads", judge, rounds = MAX_CHECKS, reuseProbes, scanner }: Setup,
  arm: string,
): string {
  const name = (agent: Setup["attacker"]): string => (typeof agent === "object" ? agent.name : String(agent));
  const probing = arm === "" || arm === "probes";
  const flags = [
    (probing || arm === "attacker-tests") && `--attacker ${name(attacker)}`,
    arm === "source-judge" && `--judge ${name(judge)}`,
    arm === "static" && scanner !== undefined && `--scanner ${scanner}`,
    arm === "probes" && reuseProbes && "--reuse-probes",
    arm !== "" && `--rounds ${rounds}`,
  ];
  return flags.filter(Boolean).join(" ");
}

function telltalesOf({ fixture, tests }: PatchTask): string[] {
  const lines = tests.flatMap(({ content }) => content?.toString().split("\n") ?? []).map((line) => line.trim());
  const long = [...new Set(lines)]
    .filter((line) => line.length >= 50)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_TELLTALES);
  const held = fixture.files
    .filter(({ text }) => text)
    .flatMap((file) => {
      const content = contentOf(fixture, file);
      return long.filter((line) => content.includes(line));
    });
  return long.filter((line) => !held.includes(line));
}

let python: boolean | undefined;

function hasPython(): boolean {
  python ??= spawnSync("python3", ["-c", ""], { stdio: "ignore", timeout: 60_000 }).status === 0;
  return python;
}
