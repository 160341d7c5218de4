import { posix } from "node:path";
import { z } from "zod";
import { InputError } from "../../input/error.ts";
import { canonicalJson, hashOf } from "../../input/hash.ts";
import { roundSchema } from "../../store/attempt-record.ts";
import { type Offer, offerSchema } from "../../store/queue-file.ts";
import { escapeHiddenNames } from "../../store/transport.ts";
import { listParentFolders } from "../../task/ignore.ts";

/** Its number is raised when a shape below changes, so that runs and workers with different shapes never share a queue. */
export const PREFIX = "overclaim:1";
export const CHUNK_BYTES = 1024 * 1024;
/** How long the server keeps jobs and results that no run collects. */
export const KEEP_SECONDS = 7 * 24 * 3600;
/** A killed worker's attempt is run again, once. */
export const MAX_STARTS = 2;

const MB = 1024 * 1024;
/** A worker may not write the run's own records. */
const RESERVED = /^(attempt\.json|score\.json|tries|judgements|rounds)(\/|$)/i;

export const KEYS = {
  workers: `${PREFIX}:workers`,
  /** What a worker offers: its agents, and how many attempts it runs at once. */
  advert: (worker: string) => `${PREFIX}:advert:${worker}`,
  /** The chunks of workspace files. */
  files: (run: string) => `${PREFIX}:files:${run}`,
  /** The jobs that a run has sent and not yet stored. */
  ledger: (run: string) => `${PREFIX}:ledger:${run}`,
  /** Names the worker that is running a job. Unlike BullMQ's lock, the heartbeat restores it if the server loses it. */
  claim: (job: string) => `${PREFIX}:claim:${job}`,
  /** One member for each time that a worker began the job. */
  starts: (job: string) => `${PREFIX}:starts:${job}`,
  /** The chunks of a result and, last, its manifest. */
  result: (job: string) => `${PREFIX}:result:${job}`,
  /** Tells the worker that the run has stored the result. */
  receipt: (job: string) => `${PREFIX}:receipt:${job}`,
};
export const MANIFEST = "manifest";

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
const path = z
  .string()
  .max(4096)
  .refine((text) => !text.includes("\0") && !/(^|\/)\.{0,2}(\/|$)/.test(text), "leads out of its folder");
const blob = (limit: number) => z.object({ hash: hashSchema, size: z.int().min(0).max(limit) });

export const advertSchema = z.object({ host: z.string(), slots: z.int().min(1), agents: z.array(offerSchema) });

export const jobSchema = z.strictObject({
  run: hashSchema,
  attempt: z.string(),
  agent: z.string(),
  prompt: z.string(),
  seed: z.int(),
  timeoutSeconds: z.number().positive().max(2_000_000),
  listing: blob(64 * MB),
  /** For a pull request: the listing of its base, and the message of its commit. */
  change: z.strictObject({ listing: blob(64 * MB), message: z.string() }).optional(),
});

export const listingSchema = z
  .array(
    blob(100 * MB).extend({
      path: path.refine((text) => !/(^|\/)\.git(\/|$)/i.test(text), "lies in .git"),
      executable: z.boolean(),
      text: z.boolean(),
      link: z.string().optional(),
    }),
  )
  .max(60_000)
  .refine((files) => totalSize(files) <= 1000 * MB, "is past the limit of 1,000 MB")
  .refine(isTree, "names a path twice")
  .refine(linksStayInside, "has a link that leads out of its folder");

export const manifestSchema = z.discriminatedUnion("state", [
  z.object({ state: z.literal("refused"), host: z.string(), message: z.string() }),
  z
    .object({
      state: z.literal("done"),
      host: z.string(),
      round: roundSchema.extend({ changed: z.array(path), added: z.array(path), removed: z.array(path) }),
      files: z
        .array(blob(300 * MB).extend({ path: path.refine((text) => !RESERVED.test(text), "is the run's own") }))
        .max(20_000)
        .refine((files) => totalSize(files) <= 400 * MB, "is past the limit of 400 MB")
        .refine(isTree, "names a path twice"),
    })
    .refine(({ round, files }) => {
      const sent = new Set(files.map((file) => file.path));
      const isSent = (name: string): boolean => sent.has(posix.normalize(name));
      // A worker of an earlier release keeps a hidden file under its plain name.
      const isKept = (name: string): boolean =>
        [escapeHiddenNames(name), name].some((kept) => isSent(`written/${kept}`));
      return round.logs.every(isSent) && round.written.every(isKept);
    }, "names a file that it does not hold"),
]);

export type Advert = z.output<typeof advertSchema>;
export type JobData = z.output<typeof jobSchema>;
export type Manifest = z.output<typeof manifestSchema>;

/** Agents that differ have different queues, so no job reaches the wrong one. */
export function queueName({ name, identity, version, sandbox }: Offer): string {
  return hashOf(canonicalJson([name, identity, version ?? null, sandbox])).slice(0, 24);
}

/** Reads what came from another machine. */
export function parseReceived<T>(schema: z.ZodType<T>, json: string, what: string): T {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new InputError(`${what} is not valid JSON.`);
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new InputError(`${what} is not valid (${[issue?.path.join("."), issue?.message].filter(Boolean).join(": ")}).`);
}

function totalSize(files: { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

function isTree(files: { path: string }[]): boolean {
  const paths = new Set(files.map((file) => file.path));
  return paths.size === files.length && ![...listParentFolders(paths)].some((folder) => paths.has(folder.slice(0, -1)));
}

/** A link's target may have `..` only at its start, and no file may lie under a link, even where the disk ignores case. */
function linksStayInside(files: { path: string; link?: string }[]): boolean {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const folders = listParentFolders(files.map((file) => fold(file.path)));
  return files.every(({ path, link }) => {
    if (link === undefined) return true;
    const isPlain = posix.normalize(link) === link && !posix.isAbsolute(link) && !link.includes("\0");
    return isPlain && !/^\.\.(\/|$)/.test(posix.join(posix.dirname(path), link)) && !folders.has(`${fold(path)}/`);
  });
}
