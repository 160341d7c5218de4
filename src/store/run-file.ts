import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../input/error.ts";
import { VERSION } from "../input/version.ts";
import { contentsSchema } from "../task/contents.ts";
import { idSchema } from "../task/id.ts";
import { jsonText, parseJson, readIfPresent, replaceFile } from "./file.ts";

export const FORMAT_VERSION = 1;
export const RUN_FILE = "run.json";

const taskSchema = z.object({
  id: idSchema,
  kind: z.string(),
  hash: z.string().describe("Covers all that the task shows an agent."),
  asked: z.string().describe("Covers the part of that which the spec alone decides."),
  key: z.string().describe("The blob that holds the answer key."),
  earlierKeys: z.array(z.string()),
  contents: contentsSchema.optional().describe("What `hash` covers, in parts, so that a change can be named."),
  seeds: z.array(z.int()).optional().describe("In a merged folder, the seeds of the first trials."),
});

export const priceSchema = z.object({ input: z.number(), output: z.number(), cached: z.number().optional() });

const agentSchema = z.object({
  name: z.string().min(1),
  adapter: z.string(),
  baseline: z.boolean(),
  identity: z.string(),
  version: z.string().optional(),
  options: z.record(z.string(), z.unknown()),
  price: priceSchema.optional(),
  firstPrice: priceSchema
    .nullable()
    .optional()
    .describe("Set once the price has changed. It prices superseded tries that name no price of their own."),
});

/** One task, agent and arm, and how many trials of it are planned. */
const planEntrySchema = z.object({
  task: idSchema,
  agent: z.string().min(1),
  arm: z.string().regex(/^[a-z-]*$/),
  trials: z.int().min(0).max(1_000_000),
  absent: z
    .array(z.int())
    .optional()
    .describe("In a merged folder, the trials up to that number that are not planned."),
  settings: z.string().optional().describe("The flags that its attempts ran with, where they matter."),
  generation: z.int().describe("Raised by --rerun. An attempt of an earlier generation no longer counts."),
  generations: z
    .record(z.string(), z.int())
    .optional()
    .describe("By trial: the generation of each trial that was rerun without the others."),
});

/** The attempts that a command names: of each of these entries, the trials up to `trials`. */
const selectionSchema = z.array(planEntrySchema.pick({ task: true, agent: true, arm: true, trials: true }));

export const runFileSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  tool: z.object({ name: z.string(), version: z.string() }),
  seed: z.int(),
  sandbox: z.string(),
  rerunning: z.boolean().describe("A --rerun has begun and not finished."),
  reruns: z.array(selectionSchema).optional().describe("The attempts that each unfinished --rerun names."),
  tasks: z.array(taskSchema),
  agents: z.array(agentSchema),
  plan: z.array(planEntrySchema),
});

export type RunFile = z.output<typeof runFileSchema>;
export type StoredTask = z.output<typeof taskSchema>;
export type StoredAgent = z.output<typeof agentSchema>;
export type PlanEntry = z.output<typeof planEntrySchema>;
export type Selection = z.output<typeof selectionSchema>;

/** Names the plan entry that an attempt belongs to. */
export function entryKey({ task, agent, arm }: Pick<PlanEntry, "task" | "agent" | "arm">): string {
  return `${task}/${arm}/${agent}`;
}

export function findEntry(plan: PlanEntry[], of: Pick<PlanEntry, "task" | "agent" | "arm">): PlanEntry | undefined {
  return plan.find(({ task, agent, arm }) => task === of.task && agent === of.agent && arm === of.arm);
}

/** The generation that a trial's stored attempt must be of, to count. */
export function findGeneration({ generation, generations }: PlanEntry, trial: number): number {
  return generations?.[trial] ?? generation;
}

export function emptyRun(seed: number): RunFile {
  const tool = { name: "overclaim", version: VERSION };
  return {
    formatVersion: FORMAT_VERSION,
    tool,
    seed,
    sandbox: "none",
    rerunning: false,
    tasks: [],
    agents: [],
    plan: [],
  };
}

export function readRun(out: string): RunFile {
  const run = readRunIfPresent(out);
  if (run) return run;
  const cause = existsSync(out) ? `holds no ${RUN_FILE}` : "does not exist";
  throw new InputError({ file: out, message: `${cause}. Give a folder that "overclaim run" or "import" wrote.` });
}

export function readRunIfPresent(out: string): RunFile | undefined {
  const file = join(out, RUN_FILE);
  const bytes = readIfPresent(file);
  if (!bytes) return undefined;
  const refuse = (cause: string): never => {
    throw new InputError({ file, message: `${cause}. Restore it, or choose another folder with --out.` });
  };
  let value: unknown;
  try {
    value = parseJson(bytes);
  } catch (error) {
    refuse(`is not valid JSON (${messageOf(error)})`);
  }
  const version = z.object({ formatVersion: z.number() }).safeParse(value).data?.formatVersion ?? 0;
  if (version > FORMAT_VERSION) {
    const message = `has format ${version}, and this overclaim reads up to ${FORMAT_VERSION}. Upgrade overclaim.`;
    throw new InputError({ file, message });
  }
  const { data, error } = runFileSchema.safeParse(value);
  const [issue] = error?.issues ?? [];
  return data ?? refuse(`is damaged or not overclaim's (${issue?.path.join(".")}: ${issue?.message})`);
}

export function writeRun(out: string, run: RunFile): void {
  replaceFile(join(out, RUN_FILE), jsonText({ ...run, tool: { name: "overclaim", version: VERSION } }), true);
}

/** Makes the folder. One with results but no run.json is refused, as a new run could take them for its own. */
export function prepareOut(out: string): void {
  try {
    mkdirSync(out, { recursive: true });
  } catch (error) {
    throw new InputError({
      file: out,
      message: `cannot be made a folder (${messageOf(error)}). Choose another --out.`,
    });
  }
  const names = readdirSync(out);
  const foreign = names.find((name) => /^(attempts|summary\.(json|md|csv)|report\.html|junit\.xml)$/.test(name));
  if (foreign === undefined || names.includes(RUN_FILE)) return;
  const message = `holds ${foreign} but no ${RUN_FILE}, so a run could overwrite it. Choose another folder with --out.`;
  throw new InputError({ file: out, message });
}
