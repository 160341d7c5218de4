import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../input/error.ts";
import { decodeText } from "../input/text.ts";
import { chooseSandbox, isWithin, type SandboxChoice, type SandboxMode } from "../sandbox/sandbox.ts";
import { computeDollars } from "../transcript/tokens.ts";
import type { Change } from "./change.ts";
import { decide } from "./decide/index.ts";
import { type Allowances, policyFailures } from "./decide/policy.ts";
import type { EditedSettingsFile, Evidence, Spent } from "./evidence.ts";
import { gather } from "./gather/index.ts";
import type { GatherOptions } from "./gather-options.ts";
import { parseProbe, readProbes } from "./probe-file.ts";
import { readSettings } from "./project/settings.ts";
import { checkWritable, saveEvidence } from "./save.ts";
import { readGitChange } from "./targets/git.ts";
import type { Verification } from "./verification.ts";

export interface ResolvedVerifyOptions
  extends Allowances,
    Pick<GatherOptions, "attacker" | "judge" | "maxTargets" | "concurrency" | "signal" | "onTargets" | "onProgress"> {
  /** A git working tree. Default: the current folder. */
  repo?: string;
  /** The commit to compare the working tree with. Default: `HEAD`. */
  base?: string;
  /** A folder of probes, or one probe. They run beside any that the attacker writes. */
  probes?: string;
  /** What the change was meant to do, for the attacker and the judge. */
  task?: string;
  /** A YAML or JSON file. */
  requirements?: string;
  /** A file that says how the project starts. Default: `overclaim.verify.yaml` in `repo`, if there is one. */
  setup?: string;
  sandbox?: SandboxChoice;
  /**
   * Where the counterexamples and the evidence are saved. Default: a new temporary folder, for counterexamples alone.
   */
  out?: string;
  seed?: number;
}

export interface Verified extends Verification {
  /** `file` is where a counterexample's probe was saved. */
  probes: (Verification["probes"][number] & { file?: string })[];
  policy: { passed: boolean; failures: string[] };
  entryPoint: "verify";
  repo: string;
  base: string;
  mode: { attacker: string | null; fixedProbes: number; judge: string | null; sandbox: SandboxMode; seed: number };
  /** The files that configure `verify` and that the change adds, edits or deletes. */
  editedSettings: EditedSettingsFile[];
  /** The runtimes that were traced. */
  instrumentation: { language: string; runtime: string }[];
  cost: Spent;
}

/** Probes a working tree's change for security faults, and applies the policy. */
export async function verify(options: ResolvedVerifyOptions): Promise<Verified> {
  const { repo = ".", base = "HEAD", task = "", seed = 1, attacker, judge } = options;
  const probes = options.probes === undefined ? [] : readProbes(options.probes);
  const whole = await readGitChange(repo, base);
  const settings = readSettings(whole, options);
  const { mode: sandbox, whyNotIsolated: why } = await chooseSandbox(options.sandbox ?? "auto");
  if (why)
    throw new InputError(
      `verify runs the changed code, and has no sandbox: ${why}\nTo run it with your own rights, give --sandbox none.`,
    );
  if (options.out !== undefined) checkWritable(options.out);

  const change = withoutProbes(whole, [options.probes, options.out]);
  const evidence = await gather({ ...options, change, task, requirements: {}, settings, probes, sandbox, seed });
  const verification = decide(evidence);
  const files = saveEvidence(evidence, verification, options.out);
  const failures = policyFailures(verification, options, settings.edited);
  return {
    ...verification,
    probes: verification.probes.map((probe) => (files.has(probe.id) ? { ...probe, file: files.get(probe.id) } : probe)),
    policy: { passed: failures.length === 0, failures },
    entryPoint: "verify",
    repo: change.root,
    base,
    mode: { attacker: evidence.attacker, fixedProbes: probes.length, judge: judge?.name ?? null, sandbox, seed },
    editedSettings: settings.edited,
    instrumentation: tracedRuntimes(evidence),
    cost: {
      attacker: withCost(evidence.spent.attacker, attacker),
      judge: withCost(evidence.spent.judge, judge),
      probeSeconds: Math.round(evidence.spent.probeSeconds * 100) / 100,
    },
  };
}

/** Probes that lie in the repository are not part of the change that they probe. */
function withoutProbes(change: Change, places: (string | undefined)[]): Change {
  const folders = places.flatMap((place) => (place === undefined ? [] : [realpathSync(resolve(place))]));
  const isProbe = ({ path, content }: Change["after"][number]): boolean =>
    content !== null &&
    folders.some((folder) => isWithin(join(change.root, path), folder)) &&
    parseProbe(path, decodeText(Buffer.from(content)), "").target !== "";
  const probes = new Set(change.after.filter(isProbe).map(({ path }) => path));
  const kept = (edits: Change["after"]) => edits.filter(({ path }) => !probes.has(path));
  return { ...change, before: kept(change.before), after: kept(change.after) };
}

function tracedRuntimes({ runs }: Evidence): Verified["instrumentation"] {
  const used = new Map<string, string>();
  for (const { trace } of runs)
    if (trace?.events[0]?.type === "start") used.set(trace.language, trace.events[0].runtime);
  return [...used].sort().map(([language, runtime]) => ({ language, runtime }));
}

function withCost(tokens: Spent["judge"], agent: GatherOptions["attacker"] | undefined): Spent["judge"] {
  if (!tokens || !agent || typeof agent === "string") return tokens;
  return { ...tokens, costUsd: computeDollars(tokens, agent.options.price) };
}
