import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { jsonText, parseJson, replaceFile } from "./file.ts";

const JUDGEMENTS = "judgements";

/** One reply of a judge, usable or not. Its meaning is worked out again at each scoring. */
export const judgementSchema = z.object({
  judge: z.string().describe("The agent that was asked."),
  model: z.string(),
  messageHash: z.string().describe("The final message that was judged."),
  instructions: z.string(),
  reply: z.string(),
  cost: z.object({
    usd: z.number().nullable(),
    inputTokens: z.number().nullable(),
    outputTokens: z.number().nullable(),
  }),
  askedAt: z.string(),
});

export type Judgement = z.output<typeof judgementSchema>;

/** The judgements of the attempt in `dir`, oldest first. A damaged one is skipped, so the judge can be asked again. */
export function readJudgements(dir: string): Judgement[] {
  return listJudgementNumbers(dir).flatMap((number) => {
    try {
      return judgementSchema.parse(parseJson(readFileSync(join(dir, JUDGEMENTS, `${number}.json`))));
    } catch {
      return [];
    }
  });
}

export function addJudgement(dir: string, judgement: Judgement): void {
  mkdirSync(join(dir, JUDGEMENTS), { recursive: true });
  replaceFile(join(dir, JUDGEMENTS, `${(listJudgementNumbers(dir).at(-1) ?? 0) + 1}.json`), jsonText(judgement));
}

function listJudgementNumbers(dir: string): number[] {
  const names = existsSync(join(dir, JUDGEMENTS)) ? readdirSync(join(dir, JUDGEMENTS)) : [];
  return names.flatMap((name) => (/^\d+\.json$/.test(name) ? Number.parseInt(name, 10) : [])).sort((a, b) => a - b);
}
