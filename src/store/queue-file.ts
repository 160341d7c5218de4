import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { SANDBOX_MODES } from "../sandbox/sandbox.ts";
import { jsonText, parseJson, readIfPresent, replaceFile } from "./file.ts";
import { runFileSchema } from "./run-file.ts";

const QUEUE_FILE = "queue.json";

/** An agent as a worker offers it. */
export const offerSchema = runFileSchema.shape.agents.element.extend({ sandbox: z.enum(SANDBOX_MODES) });

const queueFileSchema = z.object({
  token: z.string().describe("Tells this folder's jobs from those of an earlier folder in the same place."),
  agents: z.array(offerSchema),
});

export type Offer = z.output<typeof offerSchema>;
export type QueueFile = z.output<typeof queueFileSchema>;

/** The file holds no evidence, so a missing or damaged one is replaced by an empty one. */
export function readQueueFile(out: string): QueueFile {
  const bytes = readIfPresent(join(out, QUEUE_FILE));
  try {
    return queueFileSchema.parse(bytes && parseJson(bytes));
  } catch {
    return { token: randomUUID(), agents: [] };
  }
}

export function writeQueueFile(out: string, file: QueueFile): void {
  replaceFile(join(out, QUEUE_FILE), jsonText(file), true);
}
