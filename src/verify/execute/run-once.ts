import { z } from "zod";
import { type Limits, MB, runLimited } from "../../sandbox/limits.ts";
import { keepTail, makeBaseEnv } from "./run.ts";
import type { RunFolders } from "./stage.ts";

const LIMITS: Limits = { processes: 160, memoryBytes: 1536 * MB, diskBytes: 128 * MB };
const TIMEOUT_SECONDS = 120;
const MAX_SENT_BYTES = 200 * MB;

/** The sender runs the project's code, so a path is trusted only if it stays inside the folder that it is for. */
const sentFileSchema = z.object({
  path: z
    .string()
    .refine((path) => path.split("/").every((part) => !["", ".", ".."].includes(part) && !part.includes("\0"))),
  kind: z.enum(["file", "executable", "folder", "link", "removed"]),
  /** A file's content, or where a link leads. */
  base64: z.string(),
});

export type SentFile = z.output<typeof sentFileSchema>;

export interface OneRun {
  command: string[];
  env: Record<string, string>;
  stdin?: string;
  reservedBytes?: number;
  signal?: AbortSignal;
}

/**
 * Runs a program whose work all probes start from. What a sandboxed run writes is thrown away, so the program sends the
 * files to keep on descriptor 3, each as a line of JSON. `failure` says how it ended, if not well.
 */
export async function runOnce(
  run: OneRun,
  stage: RunFolders,
): Promise<{ files: SentFile[]; output: string; failure?: string }> {
  const [output, chunks] = [keepTail(), [] as Buffer[]];
  let bytes = 0;
  const { limit, code, signal, failure } = await runLimited({
    ...run,
    ...stage.launch,
    env: { ...makeBaseEnv(stage), ...run.env },
    limits: LIMITS,
    timeoutSeconds: TIMEOUT_SECONDS,
    onStdout: output.write,
    onStderr: output.write,
    onChannel(chunk) {
      bytes += chunk.length;
      if (bytes <= MAX_SENT_BYTES) chunks.push(chunk);
    },
  });
  run.signal?.throwIfAborted();
  const exceeded = bytes > MAX_SENT_BYTES ? "disk" : limit;
  const ending = signal ? `was ended by ${signal}` : `exited with status ${code}`;
  return {
    files: Buffer.concat(chunks).toString().split("\n").flatMap(parseSentFile),
    output: output.text().trim(),
    failure: failure ?? (exceeded ? `passed its limit of ${exceeded}` : code === 0 ? undefined : ending),
  };
}

function parseSentFile(line: string): SentFile[] {
  try {
    return [sentFileSchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}
