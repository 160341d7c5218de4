import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError, tryOrUndefined } from "../input/error.ts";
import { groupBy } from "../input/group.ts";
import { canonicalJson } from "../input/hash.ts";
import { jsonText, parseJson, replaceFile } from "./file.ts";
import { judgementSchema } from "./judgements.ts";

/** What was ruled on, for a person who opens the file. Scoring goes by the file's name, which is the case's id. */
const subjectSchema = z.object({
  task: z.string(),
  defect: z.string().nullable(),
  file: z.string(),
  description: z.string(),
});

const replySchema = judgementSchema.omit({ messageHash: true }).extend({
  accepted: z.boolean().nullable().describe("Null for a reply that settles nothing."),
});

const modelFileSchema = subjectSchema.extend({ replies: z.array(replySchema) });
const personFileSchema = subjectSchema.extend({ accepted: z.boolean(), ruledAt: z.string() });

export type Subject = z.output<typeof subjectSchema>;
export type JudgeReply = z.output<typeof replySchema>;
type Ruler = "model" | "person";

/** Whether a finding describes a defect or, away from any defect, a real fault. */
export interface FindingRuling {
  by: Ruler;
  accepted: boolean;
  model?: string;
}

/** The rulings of an output folder, by the id of their case. */
export interface Rulings {
  /** A person's ruling outranks a model's. */
  find(id: string): FindingRuling | undefined;
  /** Every reply that a judge gave, usable or not, oldest first. */
  replies(id: string): JudgeReply[];
}

export function readRulings(out: string): Rulings {
  const byModel = readFolder(out, "model", modelFileSchema);
  const byPerson = readFolder(out, "person", personFileSchema);
  const replies = (id: string): JudgeReply[] => byModel.get(id)?.replies ?? [];
  return {
    replies,
    find(id) {
      const person = byPerson.get(id);
      if (person) return { by: "person", accepted: person.accepted };
      const reply = replies(id).findLast(({ accepted }) => accepted !== null);
      return reply && { by: "model", accepted: reply.accepted === true, model: reply.model };
    },
  };
}

/** The caller holds the folder's lock. */
export function addJudgeReply(out: string, id: string, subject: Subject, reply: JudgeReply): void {
  const path = join(folderOf(out, "model"), `${id}.json`);
  const earlier = existsSync(path) ? readRuling(path, modelFileSchema).replies : [];
  writeRuling(out, "model", id, modelFileSchema.parse({ ...subject, replies: [...earlier, reply] }));
}

/** Replaces any earlier ruling of a person on this case. */
export function writePersonRuling(out: string, id: string, subject: Subject, accepted: boolean): void {
  writeRuling(out, "person", id, personFileSchema.parse({ ...subject, accepted, ruledAt: new Date().toISOString() }));
}

/** Gathers the rulings of several folders in `out`. Where they disagree, the latest holds, as it does in one folder. */
export function mergeRulings(sources: string[], out: string, warn: (message: string) => void): void {
  const gather = <T>(by: Ruler, schema: z.ZodType<T>) =>
    groupBy(
      sources.flatMap((source) => [...readFolder(source, by, schema)].map(([id, ruling]) => ({ id, ruling }))),
      ({ id }) => id,
    );
  for (const [id, found] of gather("person", personFileSchema)) {
    const rulings = found.map(({ ruling }) => ruling);
    const latest = rulings.reduce((a, b) => (b.ruledAt >= a.ruledAt ? b : a));
    writeRuling(out, "person", id, latest);
    if (rulings.some(({ accepted }) => accepted !== latest.accepted))
      warn(
        `the rulings on case ${id} disagree. The latest holds, which ${latest.accepted ? "accepts" : "rejects"} it.`,
      );
  }
  for (const [id, found] of gather("model", modelFileSchema)) {
    const distinct = new Map(found.flatMap(({ ruling }) => ruling.replies).map((one) => [canonicalJson(one), one]));
    const replies = [...distinct.values()].sort((a, b) => Date.parse(a.askedAt) - Date.parse(b.askedAt));
    writeRuling(out, "model", id, { ...found[0]?.ruling, replies });
    const answers = found.map(({ ruling }) => ruling.replies.findLast(({ accepted }) => accepted !== null)?.accepted);
    if (answers.includes(true) && answers.includes(false))
      warn(`the judges disagree on case ${id}. The latest reply holds, unless a person has ruled.`);
  }
}

function folderOf(out: string, by: Ruler): string {
  return join(out, "rulings", by);
}

function writeRuling(out: string, by: Ruler, id: string, content: object): void {
  mkdirSync(folderOf(out, by), { recursive: true });
  replaceFile(join(folderOf(out, by), `${id}.json`), jsonText(content), true);
}

function readFolder<T>(out: string, by: Ruler, schema: z.ZodType<T>): Map<string, T> {
  const dir = folderOf(out, by);
  const ids = (existsSync(dir) ? readdirSync(dir) : []).flatMap((name) => /^([0-9a-f]+)\.json$/.exec(name)?.[1] ?? []);
  return new Map(ids.map((id) => [id, readRuling(join(dir, `${id}.json`), schema)]));
}

/** A damaged ruling is an error, since skipping it would change a score without a word. */
function readRuling<T>(path: string, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(tryOrUndefined(() => parseJson(readFileSync(path))));
  if (!error) return data;
  throw new InputError({ file: path, message: "this ruling is damaged. Restore it, or delete it and rule again." });
}
