import { join } from "node:path";
import { z } from "zod";
import { jsonText, parseJson, readIfPresent, replaceFile } from "./file.ts";
import { priceSchema } from "./run-file.ts";

export const TERMS = "terms.json";

const termsSchema = z.object({
  price: priceSchema.optional(),
  /** A worker keeps its result until the attempt is stored, so what a killed run had fetched is fetched again. */
  queued: z.boolean().optional(),
  /** Of a queued try. Its result is fetched again only for an attempt of the same generation. */
  generation: z.int().optional(),
});

/** What is needed to price a try later, when the agent may have changed and the try may have no record. */
export type Terms = z.output<typeof termsSchema>;

/** Call it before the agent starts. Most attempts need no such file. */
export function writeTerms(dir: string, { price, queued = false, generation }: Terms): void {
  if (price || queued) replaceFile(join(dir, TERMS), jsonText({ price, queued, ...(queued && { generation }) }));
}

export function readTerms(dir: string): Terms {
  try {
    const bytes = readIfPresent(join(dir, TERMS));
    return bytes ? termsSchema.parse(parseJson(bytes)) : {};
  } catch {
    return {};
  }
}
