import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { readDocument } from "../records.ts";

/** The adapter writes this beside the stream before the CLI starts, out of the agent's reach. */
export const LAUNCH_LOG = "launch.json";

const attachableSchema = z.object({
  /** Relative to the workspace. */
  path: z.string(),
  /** For a file that the prompt mentions: the first and last line that the mention can show. */
  lines: z.tuple([z.number(), z.number()]).optional(),
  /** For instructions that are shown only once the agent works in this folder. */
  folder: z.string().optional(),
});
const launchSchema = z.object({ type: z.literal("launch"), prompt: z.string(), attachable: z.array(attachableSchema) });

export type Attachable = z.output<typeof attachableSchema>;
export type Launch = z.output<typeof launchSchema>;

/** Logs that were imported have none. */
export function findLaunch(stream: string): Launch | undefined {
  const path = join(dirname(stream), LAUNCH_LOG);
  return existsSync(path) ? launchSchema.safeParse(readDocument(path)).data : undefined;
}
